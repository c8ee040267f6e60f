#include "kinds/formats.h"

#include <algorithm>

#include "ctxprof/llvm/formats.h"
#include "instr/command_line.h"
#include "instr/formats.h"
#include "kind/command_line.h"
#include "kinds/profdata.h"
#include "memprof/command_line.h"
#include "memprof/llvm/formats.h"
#include "memprof/llvm/reader.h"
#include "remarks/command_line.h"
#include "remarks/llvm/formats.h"
#include "remarks/sarif.h"
#include "sample/command_line.h"
#include "sample/formats.h"
#include "sample/perf/command_line.h"
#include "sample/perf/formats.h"

namespace profpipe::kinds {
namespace {

// A kind's functions know only that kind's options. These three pick them out of all the options.

template <auto kOwn, auto kMakeImporter>
kind::Importer importer(const Options& options, const kind::Ingestion& ingestion) {
  return kMakeImporter(options.*kOwn, ingestion);
}

template <auto kOwn, auto kEmit>
void emitter(const Options& options, const kind::Emission& emission) {
  kEmit(options.*kOwn, emission);
}

template <auto kOwn, auto kAdd>
void group(cli::Command& command, Options& options) {
  kAdd(command, options.*kOwn);
}

constexpr auto kSample = &Options::sample;
constexpr auto kPerf = &Options::perf;
constexpr auto kRemarks = &Options::remarks;
constexpr auto kMemProf = &Options::memprof;
constexpr auto kInstr = &Options::instr;

constexpr auto kImportSamples = importer<kSample, sample::make_importer>;
constexpr auto kImportPerf = importer<kPerf, sample::perf::make_importer>;
constexpr auto kImportRemarks = importer<kRemarks, remarks::make_importer>;
constexpr auto kImportMemProf = +[](const Options&, const kind::Ingestion& ingestion) {
  return memprof::make_importer(ingestion);
};
constexpr auto kImportCounters = importer<kInstr, instr::make_importer>;
constexpr auto kImportContexts = +[](const Options&, const kind::Ingestion& ingestion) {
  return ctxprof::make_importer(ingestion);
};

constexpr OptionGroup kSampleReading = group<kSample, sample::add_read_options>;
constexpr OptionGroup kSampleFile = group<kSample, sample::add_file_options>;
constexpr OptionGroup kReshaping = group<kSample, sample::add_reshaping_options>;
constexpr OptionGroup kPerfReading = group<kPerf, sample::perf::add_read_options>;
constexpr OptionGroup kRemarkReading = group<kRemarks, remarks::add_read_options>;
constexpr OptionGroup kSarifFile = group<kRemarks, remarks::add_sarif_options>;
constexpr OptionGroup kMemProfFile = group<kMemProf, memprof::add_file_options>;
constexpr OptionGroup kInstrReading = group<kInstr, instr::add_read_options>;
constexpr OptionGroup kInstrFile = group<kInstr, instr::add_file_options>;
constexpr OptionGroup kIndexedFile = group<kInstr, instr::add_indexed_options>;
constexpr OptionGroup kSelection = group<&Options::policy, kind::add_selection_options>;
constexpr OptionGroup kSparse = group<&Options::policy, kind::add_sparse_option>;

}  // namespace

const std::vector<Format>& all_formats() {
  using enum io::Format;
  static const std::vector<Format> formats = {
      {.signature = kSampleText,
       .make_importer = kImportSamples,
       .read_options = {kSampleReading},
       .name = "text",
       .emit = emitter<kSample, sample::emit_text>,
       .is_text = true,
       .write_options = {kSampleFile, kSelection, kReshaping}},
      {.signature = kSampleExtbinary,
       .make_importer = kImportSamples,
       .name = "extbinary",
       .emit = emitter<kSample, sample::emit_extbinary>,
       .write_options = {kSampleFile, kSelection, kReshaping}},
      {.signature = kSampleBinary,
       .make_importer = kImportSamples,
       .read_options = {kSampleReading},
       .name = "binary",
       .emit = emitter<kSample, sample::emit_binary>,
       .write_options = {kSampleFile, kSelection, kReshaping}},
      {.signature = kSampleGcc, .make_importer = kImportSamples},
      {.signature = kPerfData, .make_importer = kImportPerf, .read_options = {kPerfReading}},
      {.signature = kPerfScript, .make_importer = kImportPerf, .read_options = {kPerfReading}},
      {.name = "folded",
       .emit = emitter<kSample, sample::emit_folded>,
       .is_text = true,
       .write_options = {kSelection, kReshaping}},
      {.name = "pprof",
       .emit = emitter<kSample, sample::emit_pprof>,
       .write_options = {kSelection, kReshaping}},

      {.signature = kInstrumentationRaw,
       .make_importer = kImportCounters,
       .read_options = {kInstrReading}},
      {.signature = kIndexedProfile,
       .make_importer = kImportCounters,
       .name = "profdata",
       .emit = emit_profdata,
       .write_options = {kSelection, kSparse, kInstrFile, kIndexedFile, kMemProfFile},
       .implied_by = {".profdata", "instr"}},
      {.signature = kInstrumentationText,
       .make_importer = kImportCounters,
       .name = "proftext",
       .emit = emitter<kInstr, instr::emit_text>,
       .is_text = true,
       .write_options = {kSelection, kSparse, kInstrFile}},

      {.signature = kRemarkYaml,
       .make_importer = kImportRemarks,
       .read_options = {kRemarkReading},
       .name = "remarks",
       .emit = [](const Options&, const kind::Emission& emission) { remarks::emit_yaml(emission); },
       .is_text = true,
       // These options do nothing here, but scripts may rely on their being accepted.
       .write_options = {kSampleFile}},
      {.signature = kRemarkBitstream,
       .make_importer = kImportRemarks,
       .read_options = {kRemarkReading}},
      {.signature = kRemarkGcc, .make_importer = kImportRemarks, .read_options = {kRemarkReading}},
      {.name = "sarif",
       .emit = emitter<kRemarks, remarks::emit_sarif>,
       .is_text = true,
       .write_options = {kSarifFile}},

      {.signature = kMemProfRaw, .make_importer = kImportMemProf},
      {.signature = kIndexedProfile,
       .is_section_of = has_memprof_section,
       .make_importer = kImportMemProf,
       .name = "memprof",
       .emit = emitter<kMemProf, memprof::emit_indexed>,
       .write_options = {kMemProfFile}},
      {.signature = kMemProfYaml,
       .make_importer = kImportMemProf,
       .name = "memprof-yaml",
       .emit = [](const Options&, const kind::Emission& emission) { memprof::emit_yaml(emission); },
       .is_text = true},

      {.signature = kContextualProfile,
       .make_importer = kImportContexts,
       .name = "ctxprof",
       .emit = [](const Options&,
                  const kind::Emission& emission) { ctxprof::emit_bitstream(emission); }},
      {.signature = kContextualYaml,
       .make_importer = kImportContexts,
       .name = "ctxprof-yaml",
       .emit = [](const Options&, const kind::Emission& emission) { ctxprof::emit_yaml(emission); },
       .is_text = true},
  };
  return formats;
}

std::vector<const Format*> importers_of(io::Input& input, io::Format signature) {
  std::vector<const Format*> rows;
  for (const Format& row : all_formats()) {
    if (row.signature == signature && row.make_importer != nullptr &&
        (row.is_section_of == nullptr || row.is_section_of(input)))
      rows.push_back(&row);
  }
  return rows;
}

const Format& format_named(std::string_view name) {
  return *std::ranges::find(all_formats(), name, &Format::name);
}

}  // namespace profpipe::kinds
