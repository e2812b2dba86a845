#include "server/rules/sandbox.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>

#include "common/text/utf8.h"
#include "server/rules/lua_headers.h"

namespace drover {
namespace {

constexpr int kInstructionsPerHook = 100;
/// Copying this many bytes counts as an instruction.
constexpr std::size_t kBytesPerInstruction = 64;
/// Sets the limit on processor time, which only matters if instructions are far more costly than usual.
constexpr double kSecondsPerInstruction = 5e-7;

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

int call_work(lua_State* lua) {
  const auto& work = **static_cast<const std::function<void(lua_State*)>**>(lua_touserdata(lua, 1));
  lua_pop(lua, 1);
  work(lua);
  return 0;
}

/// Splits "name:12: text" into "text" and 12. The line is 0 if the message does not start with `name`.
std::pair<std::string, int> split_location(const std::string& message, const std::string& name) {
  const std::size_t end = message.find(": ", name.size());
  if (!message.starts_with(name + ":") || end == std::string::npos) return {message, 0};
  return {message.substr(end + 2), static_cast<int>(std::strtol(&message[name.size() + 1], nullptr, 10))};
}

}  // namespace

Sandbox::Sandbox(std::string file, std::size_t max_bytes)
    : file_(std::move(file)), max_bytes_(max_bytes), lua_(lua_newstate(allocate, this)) {
  if (lua_ == nullptr) throw std::bad_alloc();
}

Sandbox::~Sandbox() { lua_close(lua_); }

Sandbox& Sandbox::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Sandbox*>(self);
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  constexpr std::size_t kStringHeader = 64;
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  // For a new block, Lua passes its type as `old_size`.
  const bool is_string = block == nullptr && old_size == LUA_TSTRING;
  if (block == nullptr) old_size = 0;
  if (size == 0) {
    sandbox.bytes_ -= old_size;
    std::free(block);
    return nullptr;
  }
  if (size > old_size) {
    const bool too_long = is_string && size > kMaxStringBytes + kStringHeader;
    if (too_long || size - old_size > sandbox.max_bytes_ - sandbox.bytes_) {
      sandbox.refused_string_ = too_long;
      if (block == nullptr) sandbox.note_line();  // a block being resized may be the stack that `note_line` reads
      // Lua responds to a refusal with a full garbage collection, so charge for that.
      sandbox.spent_ += static_cast<std::int64_t>(sandbox.bytes_ / kBytesPerInstruction / 4);
      return nullptr;
    }
    sandbox.spent_ += static_cast<std::int64_t>((size - old_size) / kBytesPerInstruction);
  }
  void* moved = std::realloc(block, size);
  if (moved != nullptr) sandbox.bytes_ += size - old_size;
  return moved;
}

/// The thread's CPU clock is slow to read, so it is consulted only once the run has taken 50 ms of real time.
bool Sandbox::is_out_of_time() {
  if (cpu_deadline_s_) return thread_cpu_seconds() > *cpu_deadline_s_;
  if (std::chrono::steady_clock::now() - began_ > std::chrono::milliseconds(50))
    cpu_deadline_s_ = thread_cpu_seconds() + std::max(static_cast<double>(budget_) * kSecondsPerInstruction, 0.5);
  return false;
}

void Sandbox::charge(std::int64_t instructions) {
  spent_ += instructions;
  if (!overran_ && spent_ <= limit_ && !is_out_of_time()) return;
  overran_ = true;
  // Make every later instruction fail too, so that a `pcall` that catches this error gets no further.
  lua_sethook(lua_, lua_gethook(lua_), LUA_MASKCOUNT, 1);
  lua_pushfstring(lua_, "ran past its budget of %I instructions; is there an endless loop?",
                  static_cast<lua_Integer>(budget_));
  lua_error(lua_);
}

int Sandbox::locate_error(lua_State* lua) {
  of(lua).note_line();
  return 1;
}

/// Notes the innermost line of the script or a module that is running.
void Sandbox::note_line() {
  constexpr int kMaxStackLevels = 16;
  lua_Debug frame{};
  for (int level = 0; level < kMaxStackLevels && lua_getstack(lua_, level, &frame) != 0; ++level) {
    lua_getinfo(lua_, "Sl", &frame);
    const auto found = files_.find(std::string_view(frame.source));
    if (frame.currentline <= 0 || found == files_.end()) continue;
    line_file_ = &found->second;
    line_ = frame.currentline;
    return;
  }
}

std::string Sandbox::explain_memory_error() const {
  if (refused_string_) return "made a string longer than the limit of " + std::to_string(kMaxStringBytes) + " bytes";
  return "needs more than its " + std::to_string(max_bytes_ >> 20U) + " MiB of memory; raise world.rules_memory";
}

void Sandbox::compile(const std::string& file, std::string_view text) {
  std::string chunk =
      std::string("=").append(truncate_utf8(std::filesystem::path(file).filename().string(), LUA_IDSIZE / 2));
  if (files_.contains(chunk)) chunk += " (" + std::to_string(files_.size()) + ")";
  files_.emplace(chunk, file);
  if (luaL_loadbufferx(lua_, text.data(), text.size(), chunk.c_str(), "t") != LUA_OK) lua_error(lua_);
}

std::optional<Sandbox::Failure> Sandbox::run(std::int64_t budget, const std::function<void(lua_State*)>& work) {
  budget_ = budget;
  limit_ = spent_ + budget;
  overran_ = false;
  line_ = 0;
  began_ = std::chrono::steady_clock::now();
  cpu_deadline_s_.reset();
  spent_ += kInstructionsPerHook / 2;  // on average, the hook misses this many at the end of a run
  const lua_Hook hook = [](lua_State* lua, lua_Debug* /*frame*/) {
    of(lua).note_line();
    of(lua).charge(kInstructionsPerHook);
  };
  lua_sethook(lua_, hook, LUA_MASKCOUNT, kInstructionsPerHook);

  const auto* address = &work;
  lua_settop(lua_, 0);
  lua_pushcfunction(lua_, locate_error);
  lua_pushcfunction(lua_, call_work);
  lua_pushlightuserdata(lua_, static_cast<void*>(&address));
  const int status = lua_pcall(lua_, 1, 0, 1);
  if (status == LUA_OK) return std::nullopt;

  std::string raised = lua_type(lua_, -1) == LUA_TSTRING
                           ? lua_tostring(lua_, -1)
                           : std::string("raised a ") + luaL_typename(lua_, -1) + " as an error";
  if (status == LUA_ERRMEM) raised = explain_memory_error();
  std::string text = split_location(raised, "drover").first;
  for (const auto& [chunk, file] : files_) {
    auto [rest, line] = split_location(text, chunk.substr(1));
    if (line == 0) continue;
    text = std::move(rest);
    line_file_ = &file;
    line_ = line;
    break;
  }
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  constexpr std::size_t kMaxMessageBytes = 500;
  const std::string place = line_ > 0 ? *line_file_ + ":" + std::to_string(line_) : file_;
  return Failure{place + ": " + std::string(truncate_utf8(text, kMaxMessageBytes)), overran_};
}

}  // namespace drover
