#include "cli/command.h"
#include "names/demangle/command_line.h"
#include "site/site.h"
#include "source/command_line.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command(
      {"render",
       "[options] [FILE...]",
       "Turn a stream into a static web site. It needs no server or network.",
       {"ingest build/ | render -s src -o html",
        "ingest ci/ | render --prefix-map /builds/app=. -o html",
        "ingest app.afdo <(symbols app) | render --format jsonl | jq 'select(.count > 1e6)'"}});
  site::Options options;
  bool writes_records = false;
  std::optional<std::string> output;

  command.option("output,o", "PATH", "Write the site (default: html) or the records to PATH.",
                 [&](const std::string& path) { output = path; });
  command.choice("format", "A site (default), or a record for the heat of each line.",
                 writes_records, {{"html", false}, {"jsonl", true}});
  command.option("source-dir,s", "DIR", "Look for sources under DIR.", options.sources.directories);
  source::add_prefix_map_option(command, "Look for sources below OLD under NEW.",
                                options.sources.prefix_map);
  names::add_demangler_option(command, options.demangling);
  command.flag("no-highlight", "Show source without colours.",
               [&](bool on) { options.highlights = !on; });
  command.threads(options.threads);

  return command.run(argc, argv, [&](const cli::Files& files) {
    options.inputs = cli::or_standard_input(files);
    options.output = output.value_or(writes_records ? "-" : "html");
    if (writes_records) return site::write_line_heat(options, command.warn());
    if (options.output.empty() || options.output == "-")
      throw UsageError("expected a directory after -o");
    site::render(options, command.warn());
  });
}
