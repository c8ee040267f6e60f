#include "match/instr/site_features.h"

#include <algorithm>
#include <bit>

#include "match/instr/tuning.h"

namespace profpipe::match {
namespace {

constexpr const auto& kScoring = kInstrTuning.scoring;
using Kind = Layout::SiteKind;

/// A site's context is cut off here, which no pre-inliner reaches.
constexpr size_t kMaxContext = 64;

Sketch bit_for(uint64_t feature) { return Sketch{1} << mix(feature, 1) % 64; }

/// The Jaccard index of two sketches, or `if_empty`.
float overlap(Sketch a, Sketch b, float if_empty = 0) {
  if ((a | b) == 0) return if_empty;
  return static_cast<float>(std::popcount(a & b)) / static_cast<float>(std::popcount(a | b));
}

class Describer {
 public:
  Describer(const Layout& layout, Side side, const Origins& origins, const NameTokenizer& tokenizer)
      : layout_(layout),
        side_(side),
        origins_(origins),
        tokenizer_(tokenizer),
        predecessors_(layout.blocks.size()) {
    for (const Layout::Block& block : layout.blocks) {
      contents_.push_back(contents_of(block));
      for (const Layout::Edge& edge : block.edges) ++predecessors_[edge.target];
    }
    for (const Layout::Frame& frame : std::span(layout.frames).subspan(1))
      contents_[frame.block].callees |= bit_for(base_name(frame.function));
  }

  SiteFeatures describe(const Layout::Site& site) const {
    SiteFeatures features{.site = &site,
                          .base_name = base_name(layout_.frames[site.place.frame].function),
                          .block = contents_[site.block]};
    for (Layout::Place place = site.place;; place = layout_.frames[place.frame].call) {
      const SourceLine& line = features.lines.emplace_back(line_of(place));
      if (features.lines.size() > 1)
        features.context |= bit_for(line.hash()) | bit_for(line.definition);
      if (place.frame == 0 || features.lines.size() == kMaxContext) break;
    }
    if (site.kind > Kind::kSwitch) return features;
    const auto& sizes = kInstrTuning.regions;
    for (const Layout::Edge& edge : layout_.blocks[site.block].edges) {
      features.all_outcomes |= features.outcomes.emplace_back(region_from(
          edge.target, site.kind == Kind::kBranch ? sizes.branch_blocks : sizes.case_blocks));
      if (site.kind == Kind::kSwitch)
        features.case_lines.push_back(first_line(edge.target, site.place.frame));
    }
    return features;
  }

 private:
  SourceLine line_of(Layout::Place place) const {
    const Layout::Frame& frame = layout_.frames[place.frame];
    return side_ == Side::kOld ? origins_.old_line(frame, place.line)
                               : origins_.new_line(frame, place.line);
  }

  /// The first line of `frame` from a block on, whether it has code itself or an inlined call.
  SourceLine first_line(uint32_t block, uint32_t frame) const {
    for (size_t step = 0; step < kInstrTuning.regions.branch_blocks; ++step) {
      for (Layout::Place place : layout_.blocks[block].lines) {
        while (place.frame > frame) place = layout_.frames[place.frame].call;
        if (place.frame == frame && place.line != 0) return line_of(place);
      }
      if (layout_.blocks[block].edges.size() != 1) break;
      block = layout_.blocks[block].edges.front().target;
    }
    return {};
  }

  Token base_name(Name function) const {
    return tokenizer_.base(side_ == Side::kOld ? function : origins_.old_name(function));
  }

  Region contents_of(const Layout::Block& block) const {
    Region region{.code = block.code};
    for (const PgoSymbol call : block.calls) region.callees |= bit_for(base_name(call.symbol));
    for (const Layout::Place place : block.lines) {
      if (const SourceLine line = line_of(place); line.is_exact)
        region.lines |= bit_for(line.hash());
    }
    return region;
  }

  /// The first block with code after an edge, and the nearest of those that only it leads to.
  Region region_from(uint32_t start, size_t size) const {
    for (size_t skipped = 0; skipped < size && layout_.blocks[start].code == 0 &&
                             layout_.blocks[start].edges.size() == 1;
         ++skipped)
      start = layout_.blocks[start].edges.front().target;
    Region region;
    llvm::SmallVector<uint32_t, 16> blocks = {start};
    for (size_t i = 0; i < blocks.size(); ++i) {
      region |= contents_[blocks[i]];
      for (const Layout::Edge& edge :
           llvm::ArrayRef(layout_.blocks[blocks[i]].edges).take_front(size)) {
        if (predecessors_[edge.target] == 1 && blocks.size() < size) blocks.push_back(edge.target);
      }
    }
    return region;
  }

  const Layout& layout_;
  Side side_;
  const Origins& origins_;
  const NameTokenizer& tokenizer_;
  std::vector<uint32_t> predecessors_;
  std::vector<Region> contents_;
};

bool is_same_line(const SourceLine& a, const SourceLine& b) {
  return a.is_exact && b.is_exact && a.definition == b.definition && a.offset == b.offset;
}

float compare_places(const SiteFeatures& a, const SiteFeatures& b) {
  const SourceLine& from = a.lines.front();
  const SourceLine& to = b.lines.front();
  float score = kScoring.context * overlap(a.context, b.context, 1);
  if (from.definition != to.definition)
    return score + (a.base_name == b.base_name ? kScoring.same_base_name : 0);
  score += compare_lines(from, to);
  if (from.function == to.function) score += kScoring.same_instance;
  if (a.site->place.column == b.site->place.column) score += kScoring.same_column;
  return score;
}

float compare_tests(uint32_t a, uint32_t b) {
  const auto if_same = [&](uint32_t part, float score) {
    return ((a ^ b) & part) == 0 ? score : 0;
  };
  return if_same(Layout::Site::kOperation, kScoring.operation) +
         if_same(Layout::Site::kConstants, kScoring.constants) +
         if_same(Layout::Site::kType, kScoring.type);
}

}  // namespace

Region& Region::operator|=(const Region& other) {
  code |= other.code;
  callees |= other.callees;
  lines |= other.lines;
  return *this;
}

std::vector<SiteFeatures> describe_sites(const Layout& layout, Side side, const Origins& origins,
                                         const NameTokenizer& tokenizer) {
  if (layout.sites.empty()) return {};
  const Describer describer(layout, side, origins, tokenizer);
  std::vector<SiteFeatures> features;
  features.reserve(layout.sites.size());
  for (const Layout::Site& site : layout.sites) features.push_back(describer.describe(site));
  return features;
}

bool are_comparable(Kind old_kind, Kind new_kind) {
  const auto is_two_way = [](Kind kind) { return kind == Kind::kBranch || kind == Kind::kSelect; };
  return old_kind == new_kind || (is_two_way(old_kind) && is_two_way(new_kind));
}

bool have_same_lines(const SiteFeatures& old_site, const SiteFeatures& new_site) {
  return std::ranges::equal(old_site.lines, new_site.lines, is_same_line);
}

float compare_lines(const SourceLine& old_line, const SourceLine& new_line) {
  if (old_line.function == Name::kNone || old_line.definition != new_line.definition) return 0;
  const auto distance = static_cast<float>(std::abs(old_line.offset - new_line.offset));
  if (is_same_line(old_line, new_line))
    return kScoring.same_line + (new_line.is_unchanged ? kScoring.unchanged : 0);
  return kScoring.near_line / (1 + distance / kScoring.near_lines);
}

float compare_regions(const Region& a, const Region& b) {
  const float code = overlap(a.code, b.code, 1);
  // That neither calls anything says only as much as their code does.
  return kScoring.outcome_code * code +
         kScoring.outcome_callees * overlap(a.callees, b.callees, code / 2) +
         kScoring.outcome_lines * overlap(a.lines, b.lines);
}

Likeness compare_sites(const SiteFeatures& old_site, const SiteFeatures& new_site) {
  const Layout::Site& a = *old_site.site;
  const Layout::Site& b = *new_site.site;
  const float score = compare_places(old_site, new_site) + compare_tests(a.test, b.test) +
                      kScoring.operands * overlap(a.operands, b.operands, 1) +
                      kScoring.block * overlap(old_site.block.code, new_site.block.code, 1);
  if (a.kind != b.kind) return {score + kScoring.other_kind};
  if (a.kind == Kind::kSwitch)
    return {score + compare_regions(old_site.all_outcomes, new_site.all_outcomes)};
  if (a.kind != Kind::kBranch) return {score + compare_regions(old_site.block, new_site.block)};
  const auto pairing = [&](size_t first) {
    return compare_regions(old_site.outcomes[first], new_site.outcomes[0]) +
           compare_regions(old_site.outcomes[1 - first], new_site.outcomes[1]);
  };
  const bool has_same_predicate = ((a.test ^ b.test) & Layout::Site::kOperation) == 0;
  const float straight = pairing(0);
  const float inverted = pairing(1) + (has_same_predicate ? kScoring.inverted : 0);
  return {score + std::max(straight, inverted), inverted > straight};
}

}  // namespace profpipe::match
