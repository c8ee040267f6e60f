#include "audit/audit.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "audit/auditor.h"
#include "audit/records.h"
#include "names/demangle/demangler.h"

namespace profpipe::audit {
namespace {

constexpr size_t kModulesShown = 5;

std::string format_finding(const Finding& finding, names::Demangler& demangler) {
  const std::string_view name =
      finding.demangled.empty() ? demangler(finding.function) : finding.demangled;
  std::ostringstream text;
  text << (name.empty() ? "(unknown)" : printable(name));
  if (!finding.file.empty()) text << "  " << printable(finding.file) << ":" << finding.line;
  text << "\n  " << (name == finding.function ? "" : printable(finding.function) + ", ") << "GUID "
       << finding.guid << "\n";
  if (finding.variants.size() > 1) {
    std::string differences = llvm::join(finding.differences(), " and ");
    std::ranges::replace(differences, '-', ' ');
    text << "  Differs in "
         << (differences == "body" ? "the body only, such as a constant or a string" : differences)
         << (finding.can_be_inlined() ? "; can still be inlined.\n" : "; cannot be inlined.\n");
  }
  for (size_t i = 0; i < finding.variants.size(); ++i) {
    const llvm::ArrayRef<std::string> modules = finding.variants[i].modules;
    text << "  Variant " << i + 1 << " (" << describe(finding.variants[i])
         << "): " << printable(llvm::join(modules.take_front(kModulesShown), ", "));
    if (modules.size() > kModulesShown)
      text << " and " << modules.size() - kModulesShown << " more";
    text << "\n";
  }
  for (const ProfiledVersion& version : finding.conflict) {
    text << "  Conflict in the profile: " << describe(version, finding) << " ("
         << printable(version.source) << ")\n";
  }
  text << "  " << finding.advice() << "\n\n";
  return text.str();
}

}  // namespace

void run(const Options& options, const Warn& warn) {
  Auditor auditor;
  std::vector<Finding> findings;
  const auto audit = [&] {
    for (const std::string& path : options.inputs) {
      io::Input input(path);
      auditor.read(input);
    }
    findings = auditor.findings(warn);
  };
  io::despite_closed_pipe([&] {
    if (options.writes_stream) {
      stream::write_stream(options.output, [&](stream::Writer& writer) {
        audit();
        for (const Finding& finding : findings) write_record(finding, writer);
      });
    } else {
      io::write_output(options.output, [&] {
        audit();
        names::Demangler demangler({}, warn);
        std::string text;
        for (const Finding& finding : findings) text += format_finding(finding, demangler);
        return concat(text, counted(findings.size(), "finding"), " among ", auditor.scope(), ".\n");
      });
    }
  });
  if (options.checks && !findings.empty()) throw CheckFailed(counted(findings.size(), "finding"));
}

}  // namespace profpipe::audit
