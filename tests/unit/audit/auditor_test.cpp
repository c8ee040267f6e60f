#include "audit/auditor.h"

#include "audit/records.h"
#include "support.h"

namespace profpipe::testing {
namespace {

/// A module's definition of `f`.
struct Definition {
  std::string module;
  std::string linkage = "linkonce_odr";
  int flow = 1;
  int calls = 1;
  int code = 1;
  int unwinding = code;
  std::string other_fields = {};
};

struct Audit {
  explicit Audit(const std::vector<Definition>& definitions, std::string records = "") {
    for (const Definition& one : definitions) {
      records +=
          concat(R"({"kind":"symbol","function":"f",)", one.other_fields, R"("module":")",
                 one.module, R"(","linkage":")", one.linkage, R"(","body":{"flow":")", one.flow,
                 R"(","calls":")", one.calls, R"(","code":")", one.code, R"(","unwinding":")",
                 one.unwinding, R"(","blocks":2,"call_sites":1,"inlinable":true}})", "\n");
    }
    audit::Auditor auditor;
    io::Input in = input(std::move(records));
    auditor.read(in);
    findings = auditor.findings(warnings.warn);
    scope = auditor.scope();
  }

  Warnings warnings;
  std::vector<audit::Finding> findings;
  std::string scope;
};

TEST(Auditor, EqualBodiesAreNoFinding) {
  const Audit audit({{"a"}, {"b"}});
  EXPECT_THAT(audit.findings, IsEmpty());
  EXPECT_THAT(audit.warnings.seen, IsEmpty());
  EXPECT_EQ(audit.scope, "1 replaceable function in 2 modules");
}

TEST(Auditor, TheMostCommonVariantComesFirst) {
  const Audit audit({{"a"}, {.module = "c", .code = 2}, {.module = "b", .code = 2}});
  ASSERT_EQ(audit.findings.size(), 1U);
  const std::vector<audit::Variant>& variants = audit.findings[0].variants;
  ASSERT_EQ(variants.size(), 2U);
  EXPECT_THAT(variants[0].modules, ElementsAre("b", "c"));
  EXPECT_THAT(variants[1].modules, ElementsAre("a"));
  EXPECT_EQ(describe(variants[0]), "2 blocks, 1 call, linkonce_odr");
}

TEST(Auditor, SaysHowTheVariantsDiffer) {
  const auto differences = [](const Definition& other) {
    return Audit({{"a"}, other}).findings.at(0).differences();
  };
  EXPECT_THAT(differences({.module = "b", .flow = 2, .calls = 2, .code = 2}),
              ElementsAre("control-flow", "calls"));
  EXPECT_THAT(differences({.module = "b", .code = 2}), ElementsAre("body"));
  EXPECT_THAT(differences({.module = "b", .unwinding = 2}), ElementsAre("unwinding"));
}

TEST(Auditor, OnlyReplaceableFunctionsAreReported) {
  const auto count = [](const std::string& first, const std::string& second) {
    return Audit({{"a", first}, {.module = "b", .linkage = second, .code = 2}}).findings.size();
  };
  EXPECT_EQ(count("internal", "internal"), 0U);
  EXPECT_EQ(count("external", "external"), 0U);
  EXPECT_EQ(count("external", "weak"), 1U);
  EXPECT_EQ(count("external", "available_externally"), 1U);
}

TEST(Auditor, WarnsOnlyIfAModuleIsOptimized) {
  EXPECT_THAT(
      Audit({Definition{.module = "a", .other_fields = R"("optimized":false,)"}}).warnings.seen,
      IsEmpty());
  EXPECT_THAT(
      Audit({Definition{.module = "a", .other_fields = R"("optimized":true,)"}}).warnings.seen,
      ElementsAre("some modules are optimized, so inlining alone can make bodies differ"));
}

TEST(Auditor, NeedsBodies) {
  const std::string bare = R"({"kind":"symbol","function":"f","module":"app"})"
                           "\n";
  EXPECT_EQ(error_of([&] { const Audit audit({}, bare); }),
            "the input has no symbol with a body; run symbols on IR, bitcode or LTO objects");
  EXPECT_THAT(Audit({{"a"}}, bare).warnings.seen,
              ElementsAre("no bodies are known for 1 module, such as app; run symbols on IR, "
                          "bitcode or LTO objects"));
}

Audit audit_with_conflict() {
  return Audit({{.module = "a", .other_fields = R"("checksum":"11",)"},
                {.module = "b", .code = 2, .other_fields = R"("checksum":"22",)"}},
               R"({"kind":"sample","function":"f","total":5,"head":1,"checksum":"22"})"
               "\n"
               R"({"kind":"sample","function":"f","total":7,"head":1,"checksum":"33"})"
               "\n");
}

TEST(Auditor, RelatesConflictingChecksumsToVariants) {
  const audit::Finding finding = audit_with_conflict().findings.at(0);
  ASSERT_EQ(finding.conflict.size(), 2U);
  EXPECT_EQ(describe(finding.conflict[0], finding), "checksum 22, 5 samples, as variant 2");
  EXPECT_EQ(describe(finding.conflict[1], finding), "checksum 33, 7 samples");
  EXPECT_EQ(finding.conflict[1].source, "in:2");
}

TEST(Auditor, AFindingSurvivesTheStream) {
  const auto text_of = [](const audit::Finding& finding) {
    return written([&](stream::Writer& writer) { write_record(finding, writer); });
  };
  const std::string text = text_of(audit_with_conflict().findings.at(0));
  io::Input in = input(text);
  audit::Finding copy;
  stream::Reader(in).for_each(
      [&](const stream::Record& record) { EXPECT_TRUE(read_record(record, copy)); });
  EXPECT_EQ(text_of(copy), text);
}

}  // namespace
}  // namespace profpipe::testing
