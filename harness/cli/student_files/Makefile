# Builds your file with a small main for one case, so that a debugger or a profiler can run it.
#
#   make check            tests your file, as grading will
#   make watch            tests it again after each save
#   make run CASE=NAME    builds build/NAME/program and runs it; ASSIGNMENT.md lists the cases
#   make DEBUG=1          builds build/NAME/program-debug, without optimisation
#
# Then, for example: @TOOLS@

CASE = @CASE@
SOLUTION = @SOLUTION@
COMPILER = @COMPILER@
FLAGS = @FLAGS@

FOLDER = build/$(CASE)
PROGRAM = $(FOLDER)/program$(if $(DEBUG),-debug)
COMPILE = $(COMPILER) $(if $(DEBUG),$(filter-out -O%,$(FLAGS)) @DEBUG_FLAGS@,$(FLAGS) @PROFILE_FLAGS@)

# The linker takes the first main that it finds, so one that is left in your file does no harm.
$(PROGRAM): $(FOLDER)/main.o
	$(COMPILE) -I . -include $(FOLDER)/espgrade_call.h -c @SOURCE@ -o $@.o
	$(COMPILE) $(FOLDER)/main.o $@.o@FURTHER@ -Xlinker --allow-multiple-definition -o $@@LIBRARIES@

$(FOLDER)/main.o: course.toml | tools
	rm -rf '$(FOLDER)'
	espgrade case $(SOLUTION) --case '$(CASE)' --output '$(FOLDER)'
	$(COMPILER) -O2 -g @LANGUAGE@ -c $(FOLDER)/main.cpp -o $@

tools:
	@command -v $(firstword $(COMPILER)) >/dev/null || { echo '$(firstword $(COMPILER)) is missing. Install @COMPILER_PACKAGE@.' >&2; false; }
@LIBRARY_CHECK@
run: $(PROGRAM)
	$(PROGRAM)

check:
	espgrade check $(SOLUTION)

watch:
	espgrade check $(SOLUTION) --watch

clean:
	rm -rf build

# The program is built every time, as any header or flag may have changed.
.PHONY: $(PROGRAM) tools run check watch clean
