// A workload for nlohmann/json: build, print, parse, query, compare and encode documents.
#include <cstdint>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

using nlohmann::json;

namespace {

std::uint64_t state = 88172645463325252;

int below(int limit) {
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return static_cast<int>(state % limit);
}

json make_readings() {
  const char* const places[] = {"roof", "cellar \"B\"",
                                "k\xc3\xbc"
                                "che",
                                "yard\tgate"};
  json readings = json::array();
  for (int i = 0; i < 30; ++i) {
    json reading = {{"place", places[below(4)]},
                    {"time", below(1 << 30)},
                    {"level", below(100000) / 7.0},
                    {"ok", below(3) > 0}};
    for (int n = below(6); n > 0; --n)
      reading["deltas"].push_back(below(2000) - 1000);
    readings.push_back(reading);
  }
  return readings;
}

std::size_t inspect(json& readings) {
  std::size_t total = 0;
  for (json& reading : readings) {
    total += reading["place"].get<std::string>().size() + reading.count("deltas");
    if (!reading.value("ok", true))
      reading.erase("level");
  }
  return total + readings[json::json_pointer("/3/time")].get<std::size_t>();
}

}  // namespace

int main() {
  std::size_t total = 0;
  for (int round = 0; round < 120; ++round) {
    const json readings = make_readings();
    json parsed = json::parse(readings.dump(round % 3 == 0 ? 2 : -1));
    total += parsed == readings ? 1 : 0;
    if (round % 2 == 0)
      total += json::from_cbor(json::to_cbor(parsed)).size();
    total += inspect(parsed);
  }
  std::printf("%zu\n", total);
}
