#include "tests/support/browser.hpp"

#include "harness/support/text.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

namespace espgrade::test {

Browser::Browser() {
    mkfifo((desk_ / "to").c_str(), 0600);
    mkfifo((desk_ / "from").c_str(), 0600);
    process_.emplace(
        Words{"sh", "-c",
              "exec chromium --headless --no-sandbox --disable-gpu --no-first-run "
              "--disable-background-networking --disable-component-update --no-proxy-server "
              "--host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir=profile "
              "--remote-debugging-pipe 3<to 4>from"},
        desk_ / "");
    to_.open(desk_ / "to");
    from_.open(desk_ / "from");
    const Json target = send("Target.createTarget", {{"url", "about:blank"}});
    worker_ =
        send("Target.attachToTarget", {{"targetId", target.at("targetId")}, {"flatten", true}})
            .at("sessionId");
    for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) {
        send(domain + ".enable");
    }
}

Browser::~Browser() {
    to_.close(); // That ends it.
    if (process_) {
        process_->wait();
    }
}

Json Browser::receive() {
    std::string text;
    std::getline(from_, text, '\0');
    Json message = Json::parse(text);
    const std::string event = message.value("method", "");
    // The page before may report that it has loaded after it was told to leave.
    has_navigated_ |= event == "Page.frameNavigated";
    has_loaded_ |= has_navigated_ && event == "Page.loadEventFired";
    if (event == "Network.requestWillBeSent") {
        requests.push_back(message["params"]["request"]["url"]);
    } else if (contains(" Runtime.exceptionThrown Runtime.consoleAPICalled Log.entryAdded "
                        "Page.javascriptDialogOpening ",
                        ' ' + event + ' ')) {
        complaints.push_back(text);
    }
    return message;
}

Json Browser::reply_to(const std::string& method, const Json& parameters) {
    Json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!worker_.empty()) {
        command["sessionId"] = worker_;
    }
    to_ << command.dump() << '\0' << std::flush;
    for (;;) {
        if (Json message = receive(); message.value("id", 0) == last_id_) {
            return message;
        }
    }
}

Json Browser::send(const std::string& method, const Json& parameters) {
    const Json reply = reply_to(method, parameters);
    if (reply.contains("error")) {
        throw std::runtime_error(method + " failed: " + reply["error"].dump());
    }
    return reply.at("result");
}

void Browser::load_by(const std::function<void()>& action) {
    has_navigated_ = false;
    has_loaded_ = false;
    action();
    while (!has_loaded_) {
        receive();
    }
}

void Browser::open(const fs::path& page) { visit("file://" + page.string()); }

void Browser::visit(const std::string& url) {
    load_by([&] { send("Page.navigate", {{"url", url}}); });
}

void Browser::click(const std::string& selector) {
    load_by([&] {
        send("Runtime.evaluate",
             {{"expression", "document.querySelector('" + selector + "').click()"}});
    });
}

void Browser::press(const std::string& key, bool with_control) {
    const std::map<std::string, int> codes{{"Enter", 13}, {"Escape", 27}, {"Tab", 9}};
    const std::string text = with_control ? "" : key == "Enter" ? "\r" : key.size() == 1 ? key : "";
    for (const char* type : {"keyDown", "keyUp"}) {
        send("Input.dispatchKeyEvent",
             {{"type", type},
              {"key", key},
              {"text", text},
              {"modifiers", with_control ? 2 : 0},
              {"windowsVirtualKeyCode",
               codes.contains(key) ? codes.at(key) : std::toupper(key.front())}});
    }
}

void Browser::press_and_load(const std::string& key, bool with_control) {
    load_by([&] { press(key, with_control); });
}

void Browser::type(const std::string& text) { send("Input.insertText", {{"text", text}}); }

void Browser::choose_file(const std::string& selector, const fs::path& file) {
    const Json field =
        send("Runtime.evaluate", {{"expression", "document.querySelector('" + selector + "')"}});
    send("DOM.setFileInputFiles",
         {{"objectId", field["result"]["objectId"]}, {"files", Json::array({file.string()})}});
}

void Browser::take_pictures(const fs::path& stem) {
    for (const std::string scheme : {"dark", "light"}) {
        send("Emulation.setEmulatedMedia",
             {{"features", {{{"name", "prefers-color-scheme"}, {"value", scheme}}}}});
        const Json picture = send("Page.captureScreenshot", {{"captureBeyondViewport", true}});
        write_file(fmt::format("{}-{}.png", stem.string(), scheme),
                   from_base64(picture.at("data").get<std::string>()));
    }
}

void Browser::expect_to_fit(const std::string& name) {
    const fs::path folder = environment_variable("ESPGRADE_SCREENSHOTS");
    for (const int width : {360, 1300}) {
        send(
            "Emulation.setDeviceMetricsOverride",
            {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", width < 500}});
        EXPECT_LE(evaluate("document.documentElement.scrollWidth"), width) << name;
        if (!folder.empty()) {
            take_pictures(folder / fmt::format("{}-{}", name, width));
        }
    }
}

bool Browser::comes_true(const std::string& expression) {
    // While a page reloads itself, Chromium answers with an error, or from half a page.
    const Json question{{"expression", "document.readyState == 'complete' && (" + expression + ")"},
                        {"returnByValue", true}};
    return eventually([&] {
        return reply_to("Runtime.evaluate", question)["result"]["result"]["value"] == true;
    });
}

Json Browser::evaluate(const std::string& expression) {
    return send("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}})
        .at("result")
        .value("value", Json());
}

} // namespace espgrade::test
