#include "rerun/witness/race_schedule.h"

#include <fmt/core.h>

#include <charconv>
#include <string_view>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

bool skip_text(std::string_view& rest, std::string_view text) {
  if (!rest.starts_with(text)) return false;
  rest.remove_prefix(text.size());
  return true;
}

template <class Whole>
bool take_number(std::string_view& rest, Whole& number) {
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  rest.remove_prefix(end - rest.data());
  return error == std::errc();
}

template <class Whole>
bool take_ordinal(std::string_view& rest, Whole& index) {
  return take_number(rest, index) && index-- > 0;
}

bool take_delay(std::string_view& rest, Delay& delay) {
  if (!take_number(rest, delay.block) || !skip_text(rest, ".") || !take_number(rest, delay.sequence)) return false;
  delay.in_flight = skip_text(rest, "++");
  return (delay.in_flight || skip_text(rest, "+")) && take_number(rest, delay.cycles) && delay.cycles <= INT32_MAX;
}

}  // namespace

RaceSchedule RaceSchedule::parse(const std::string& text) {
  RaceSchedule schedule;
  std::string_view rest = text;
  bool is_good = skip_text(rest, "race:") && take_ordinal(rest, schedule.finding) && skip_text(rest, ".") &&
                 take_ordinal(rest, schedule.attempt) && skip_text(rest, ".") && take_ordinal(rest, schedule.launch);
  if (is_good && skip_text(rest, ":")) is_good = take_delay(rest, schedule.delay.emplace(Delay{schedule.launch}));
  if (is_good && rest.empty()) return schedule;
  throw InputError(
      fmt::format("--schedule: expected a schedule that --witness gave, such as race:2.1.1, not `{}`", text));
}

std::string RaceSchedule::text() const {
  std::string race = fmt::format("race:{}.{}.{}", finding + 1, attempt + 1, launch + 1);
  if (!delay) return race;
  return fmt::format("{}:{}.{}{}{}", race, delay->block, delay->sequence, delay->in_flight ? "++" : "+", delay->cycles);
}

}  // namespace ascsim::tool
