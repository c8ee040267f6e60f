#include "stream/demangle.h"

#include "cli/command.h"
#include "names/demangle/command_line.h"
#include "names/demangle/text.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"demangle",
       "[options] [FILE...]",
       "Add a readable name beside each function in a stream. With --text, replace the\n"
       "mangled names in any text. Reads C++ (Itanium and MSVC), Rust and D.",
       {"ingest app.afdo | demangle | jq -r 'select(.total > 1e6) | .demangled'",
        "ingest md5.afdo | demangle --names <(nm app) --style short", "nm app | demangle --text"}});
  names::DemangleOptions options;
  std::string output;
  std::vector<std::string> name_files;
  bool is_text = false;
  unsigned threads = 1;

  command.output(output);
  command.choice("style", "How much of a name to show (default: full).", options.style,
                 {{"full", names::Style::kFull},
                  {"no-params", names::Style::kNoParams},
                  {"short", names::Style::kShort}});
  names::add_demangler_option(command, options);
  command.option("names", "FILE", "Name the GUIDs from a list, nm's output or a stream.",
                 name_files);
  command.flag("text", "Read any text, as c++filt does.", is_text);
  command.threads(threads);

  return command.run(argc, argv, [&](const cli::Files& operands) {
    const cli::Files files = cli::or_standard_input(operands);
    if (options.style && !options.command.empty())
      throw UsageError("--style does not apply to --demangler");
    if (is_text && !name_files.empty()) throw UsageError("--names is for streams, not --text");
    if (is_text)
      return names::demangle_text(files, options, threads, *io::open_output(output),
                                  command.warn());

    stream::write_stream(output, [&](stream::Writer& writer) {
      stream::GuidNames guids(name_files);
      stream::DemanglingCopier copier(writer, options, name_files.empty() ? nullptr : &guids,
                                      command.warn());
      stream::for_each_record(files, threads,
                              [&](const stream::Record& record) { copier.copy(record); });
      copier.finish();
      if (!name_files.empty()) command.say(guids.tally());
    });
  });
}
