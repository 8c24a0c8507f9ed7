# Linux with espgrade, for Windows and macOS. Put your course's espgrade_*.deb beside this file, and
# open the kit in a dev container. Or, in the kit's folder:
#
#   docker build --platform linux/amd64 -t espgrade .devcontainer
#   docker run --rm -it --platform linux/amd64 -v "${PWD}:/kit" espgrade make check
FROM debian:13-slim
COPY espgrade_*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends clangd gdb make /tmp/espgrade_*.deb \
    && rm -rf /tmp/espgrade_*.deb /var/lib/apt/lists/*
WORKDIR /kit
