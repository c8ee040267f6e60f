// A workload for inja: parse a template with loops and conditions, and render it.
#include <cstdint>
#include <cstdio>
#include <inja/inja.hpp>
#include <string>

namespace {

std::uint64_t state = 88172645463325252;

int below(int limit) {
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return static_cast<int>(state % limit);
}

const char* const kPage = R"(<h1>{{ upper(title) }}</h1>
{% for row in rows %}<li>{{ loop.index }} {{ row.name }}
{% if row.n > 50 and row.n != 70 %} big {{ row.n + 1 }}{% else %} small{% endif %}</li>
{% endfor %} {{ length(rows) }})";

}  // namespace

int main() {
  std::size_t total = 0;
  inja::Environment environment;
  for (int round = 0; round < 80; ++round) {
    nlohmann::json data;
    data["title"] = "Report";
    for (int i = 0; i < 20; ++i)
      data["rows"].push_back({{"name", "n" + std::to_string(below(99))}, {"n", below(100)}});
    total += environment.render(kPage, data).size();
  }
  std::printf("%zu\n", total);
}
