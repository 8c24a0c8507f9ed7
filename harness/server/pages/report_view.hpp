#pragma once

#include "harness/server/attachments.hpp"

namespace espgrade {

/// Shows each report in a way that runs nothing of it: a PDF is drawn by report.js, text stays
/// text, and any other file is a download.
std::string reports_html(const std::vector<Attachment>& reports, const Exchange& exchange);

} // namespace espgrade
