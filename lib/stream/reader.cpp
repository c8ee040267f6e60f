#include "stream/reader.h"

#include "io/format.h"
#include "io/text.h"

namespace profpipe::stream {

Reader::Reader(io::Input& input) : lines_(input) {
  const io::Format format = io::detect_format(input);
  if (format != io::Format::kStream && format != io::Format::kEmpty) {
    io::refuse_format(input, format, "a stream of JSON lines");
  }
}

void Reader::parse(std::string_view line) {
  record_.text_ = line;
  record_.line_number_ = lines_.number();
  record_.document_.parse(line);
  record_.kind_ = record_.fields().require("kind").string();
  if (record_.kind_ == "error") {
    const std::optional<Value> message = record_.fields().find("message");
    throw RecordError("an earlier filter failed",
                      message && message->is_string() ? ": " + printable(message->string()) : "");
  }
}

void Reader::for_each(const std::function<void(const Record&)>& visit) {
  try {
    for (std::string_view line; lines_.next(line);) {
      consume(line, kByteOrderMark);  // On any line, since files are joined with cat.
      line = trim(line);
      if (line.empty()) continue;
      parse(line);
      visit(record_);
    }
  } catch (const RecordError& error) {
    lines_.fail(error.what());
  }
}

}  // namespace profpipe::stream
