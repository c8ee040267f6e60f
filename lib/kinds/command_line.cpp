#include "kinds/command_line.h"

#include <algorithm>
#include <set>

namespace profpipe::kinds {

void add_read_options(cli::Command& command, Options& options) {
  std::set<OptionGroup> added;
  for (const Format& format : all_formats()) {
    for (const OptionGroup add : format.read_options) {
      if (added.insert(add).second) add(command, options);
    }
  }
}

WriteOptions::WriteOptions(cli::Command& command, Options& options,
                           const std::vector<const Format*>& formats)
    : command_(command) {
  std::set<OptionGroup> added;
  for (const Format* format : formats) {
    for (const OptionGroup add : format->write_options) {
      if (added.insert(add).second)
        groups_.emplace_back(add, command.group([&] { add(command, options); }));
    }
  }
}

void WriteOptions::refuse_others(const Format& format) const {
  for (const auto& [add, group] : groups_) {
    if (std::ranges::count(format.write_options, add) == 0)
      command_.refuse(group, "to this format");
  }
}

std::vector<const Format*> add_format_option(cli::Command& command, const Format*& chosen) {
  std::vector<const Format*> formats;
  std::vector<std::pair<std::string, const Format*>> choices;
  for (const Format& format : all_formats()) {
    if (format.name.empty()) continue;
    formats.push_back(&format);
    choices.emplace_back(format.name, &format);
  }
  command.choice("format", "The format to write.", chosen, choices);
  return formats;
}

}  // namespace profpipe::kinds
