// What goes around a served page, and the headers that every response has.
#pragma once

#include "harness/server/http/message.hpp"
#include "leaderboard/views/page.hpp"

namespace espgrade {

struct Menu {
    std::string_view current; ///< The path of the entry that is marked.
    std::string name{};       ///< Empty unless the visitor is logged in.
    bool is_staff = false;
    std::string logout_key{};   ///< Empty where they cannot log out.
    bool is_for_anyone = false; ///< The page is made once, for all visitors.
    std::string root{};         ///< See Exchange::root.
    int open_requests = 0;
};

HttpResponse response_with(std::string content_type, std::string body);
HttpResponse json_response(const Json& json, HttpStatus status = HttpStatus::ok);
/// `path` is relative.
HttpResponse redirect_to(const std::string& path);
/// The script keeps each element with an id and data-refresh="SECONDS" up to date.
HttpResponse page_response(const Page& page, const Menu& menu);
Page error_page(const Refusal& refusal, const std::string& root);
/// Only ever a download, so that a student's HTML cannot run as a page of this site.
HttpResponse download_of(const std::string& name, std::string content);

} // namespace espgrade
