#pragma once

#include "tests/support/program.hpp"

#include <fstream>

namespace espgrade::test {

/// Headless Chromium, driven over its DevTools pipe. It reaches only 127.0.0.1.
class Browser {
public:
    Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    void open(const fs::path& page);
    void visit(const std::string& url);
    /// Waits for the page that it leads to.
    void click(const std::string& selector);
    /// One key, as KeyboardEvent.key names it. It goes to the element that has the focus.
    void press(const std::string& key, bool with_control = false);
    /// The same, and then waits for the page that it leads to.
    void press_and_load(const std::string& key, bool with_control = false);
    /// Puts the text in at the cursor, as pasting does.
    void type(const std::string& text);
    void choose_file(const std::string& selector, const fs::path& file);
    /// At the width of a desktop and of a phone. ESPGRADE_SCREENSHOTS names a folder for pictures,
    /// in light and dark.
    void expect_to_fit(const std::string& name);
    /// False if the expression is not true within a minute.
    bool comes_true(const std::string& expression);
    Json evaluate(const std::string& expression);
    /// Gives the command's result.
    Json send(const std::string& method, const Json& parameters = Json::object());

    std::vector<std::string> requests;
    std::vector<std::string> complaints; ///< Exceptions, dialogues and the console's lines.

private:
    Json receive();
    Json reply_to(const std::string& method, const Json& parameters);
    void load_by(const std::function<void()>& action);
    void take_pictures(const fs::path& stem);

    Desk desk_;
    std::optional<Child> process_;
    std::ofstream to_;
    std::ifstream from_;
    std::string worker_;
    int last_id_ = 0;
    bool has_navigated_ = false;
    bool has_loaded_ = false;
};

} // namespace espgrade::test
