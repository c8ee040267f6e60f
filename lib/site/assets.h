// The files of lib/site/assets and the Prism highlighter, embedded at build time.
#pragma once

#include <string_view>

namespace profpipe::site {

struct Assets {
  std::string_view style;
  std::string_view script;
  std::string_view highlighter;
};

Assets assets();

}  // namespace profpipe::site
