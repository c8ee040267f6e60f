#include "cli/command.h"
#include "names/demangle/command_line.h"
#include "site/site.h"

using namespace profpipe;

int main(int argc, char** argv) {
  cli::Command command({"render",
                        "[options] [FILE...]",
                        "Turn a stream into a static web site. It needs no server or network.",
                        {"ingest build/ | render -s src -o html",
                         "ingest ci/ | render --prefix-map /builds/app=. -o html"}});
  site::Options options;

  command.option("output,o", "DIR", "Write the site into DIR (default: html).", options.directory);
  command.option("source-dir,s", "DIR", "Look for sources under DIR.", options.sources.directories);
  command.option("prefix-map", "OLD=NEW", "Look for sources below OLD under NEW. May be repeated.",
                 [&](const std::string& text) {
                   options.sources.prefix_maps.push_back(site::parse_prefix_map(text));
                 });
  command.repeatable();
  names::add_demangler_option(command, options.demangling);
  command.flag("no-highlight", "Show source without colours.",
               [&](bool on) { options.highlights = !on; });
  command.threads(options.threads);

  return command.run(argc, argv, [&](const cli::Files& files) {
    if (options.directory.empty() || options.directory == "-")
      throw UsageError("expected a directory after -o");
    options.inputs = cli::or_standard_input(files);
    site::render(options, command.warn());
  });
}
