#include "server/recording/recording_writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include "common/jobs/priority.h"
#include "common/program/exit_status.h"
#include "common/recording/blocks.h"
#include "common/recording/frame_stream.h"

namespace drover {
namespace {

/// A crash loses about this much.
constexpr auto kWriteInterval = std::chrono::milliseconds(250);
constexpr auto kFinishTimeout = std::chrono::seconds(2);

std::string last_error() { return std::generic_category().message(errno); }

struct Item {
  v1::Record record;
  std::shared_ptr<const Frame> frame;
  std::function<void(v1::Record&)> fill;
};

}  // namespace

class RecordingWriter::Writer {
 public:
  explicit Writer(RecordingOptions options) : options_(std::move(options)) {
    constexpr int kFlags = O_WRONLY | O_CLOEXEC | O_NONBLOCK;
    file_ = open(options_.file.c_str(), kFlags | O_CREAT | O_EXCL, 0666);
    created_ = file_ >= 0;
    if (!created_ && errno == EEXIST) {
      if (!options_.overwrite)
        throw UsageError("--record " + options_.file + " exists; name another file, or give --record-overwrite");
      file_ = open(options_.file.c_str(), kFlags);
    }
    if (file_ < 0) throw UsageError("--record " + options_.file + " cannot be written: " + last_error());
    struct stat info{};
    const bool is_plain_file = fstat(file_, &info) == 0 && S_ISREG(info.st_mode);
    if (is_plain_file && flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(file_);
      throw UsageError("--record " + options_.file + " is being written by another server; name another file");
    }
    fcntl(file_, F_SETFL, 0);  // O_NONBLOCK was only so that opening a pipe with no reader cannot hang
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  ~Writer() {
    close(file_);
    if (created_ && !has_frame_) unlink(options_.file.c_str());
  }

  void add(Item item) {
    constexpr std::size_t kBytesPerItem = 300;
    const std::size_t bytes = kBytesPerItem + (item.frame ? item.frame->bytes() : 0);
    const std::scoped_lock lock(mutex_);
    if (!failure_ && waiting_bytes_ > options_.max_waiting_bytes) failure_ = "the disk cannot keep up";
    if (failure_) return;
    waiting_bytes_ += bytes;
    waiting_.push_back(std::move(item));
  }

  std::optional<std::string> failure() {
    const std::scoped_lock lock(mutex_);
    return failure_;
  }

  /// Asks the thread to end. Returns false if it has not ended in time.
  bool finish() {
    std::unique_lock lock(mutex_);
    ending_ = true;
    changed_.notify_all();
    return changed_.wait_for(lock, kFinishTimeout, [this] { return ended_; });
  }

  void run() {
    set_thread_role("recording", Priority::kWorld);  // a writer that falls behind loses the recording
    // With signals blocked, a limit on file size or a closed pipe is an error like a full disk, and does not kill.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);

    std::unique_lock lock(mutex_);
    bool last = false;
    while (!last) {
      changed_.wait_for(lock, kWriteInterval, [this] { return ending_; });
      last = ending_ || failure_.has_value();
      std::vector<Item> items = std::exchange(waiting_, {});
      waiting_bytes_ = 0;
      lock.unlock();
      const std::optional<std::string> failed = write(std::move(items));
      lock.lock();
      if (failed) {
        failure_ = failed;
        last = true;
      }
    }
    ended_ = true;
    changed_.notify_all();
  }

 private:
  void end_block() {
    if (block_.records_size() > 0) unwritten_ += to_bytes(block_, info_);
    block_.Clear();
    info_.starts = BlockInfo::Starts::kMidway;
  }

  /// Seeking starts at a block, so a keyframe must share a block with the opening or scenery that comes just before it.
  void encode(Item& item) {
    v1::Record& record = item.record;
    if (item.fill) item.fill(record);
    if (record.has_opening() || (record.has_scenery() && info_.starts != BlockInfo::Starts::kWithOpening)) {
      end_block();
      info_.starts = record.has_opening() ? BlockInfo::Starts::kWithOpening : BlockInfo::Starts::kWithKeyframe;
    }
    if (record.has_opening() || record.has_scenery()) awaits_keyframe_ = true;
    if (record.has_scenery()) tick_rate_ = record.scenery().tick_rate();
    if (record.has_frame()) {
      const std::shared_ptr<const Frame> frame = std::move(item.frame);
      encoder_.write({.tick = frame->tick, .agents = frame->agents, .details = frame->details}, record.frame().key(),
                     tick_rate_, *record.mutable_frame());
      info_.seconds = record.frame().seconds();
      has_frame_ = true;
      awaits_keyframe_ = false;
    }
    *block_.add_records() = std::move(record);
  }

  std::optional<std::string> write(std::vector<Item> items) {
    // A backlog goes out a piece at a time, so that reaching the limit loses only the last piece.
    constexpr std::size_t kPieceBytes = std::size_t{256} << 10U;
    std::size_t bytes = 0;
    for (Item& item : items) {
      encode(item);
      bytes += block_.records().rbegin()->ByteSizeLong();
      if (bytes < kPieceBytes) continue;
      bytes = 0;
      if (std::optional<std::string> failed = flush()) return failed;
    }
    return flush();
  }

  std::optional<std::string> flush() {
    if (!awaits_keyframe_) end_block();
    if (!has_frame_) return std::nullopt;  // the server may yet fail to start, and should then spoil no file
    if (written_ == 0 && ftruncate(file_, 0) != 0 && errno != EINVAL) return last_error();
    if (written_ + std::ssize(unwritten_) > options_.limit_mib * 1024 * 1024)
      return "it has reached the limit of " + std::to_string(options_.limit_mib) + " MiB; see --record-limit";
    for (std::string_view rest = unwritten_; !rest.empty();) {
      const ssize_t count = ::write(file_, rest.data(), rest.size());
      if (count < 0) return last_error();
      written_ += count;
      rest.remove_prefix(static_cast<std::size_t>(count));
    }
    unwritten_.clear();
    return std::nullopt;
  }

  RecordingOptions options_;
  int file_ = -1;
  bool created_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Item> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::optional<std::string> failure_;
  bool ending_ = false;
  bool ended_ = false;

  // Only the writing thread touches these.
  FrameEncoder encoder_;
  std::uint32_t tick_rate_ = 1;
  v1::RecordingBlock block_;
  BlockInfo info_;
  bool awaits_keyframe_ = false;
  bool has_frame_ = false;
  std::string unwritten_ = recording_header();
  std::int64_t written_ = 0;
};

RecordingWriter::RecordingWriter(const RecordingOptions& options)
    : writer_(std::make_shared<Writer>(options)), thread_([writer = writer_] { writer->run(); }) {}

RecordingWriter::~RecordingWriter() {
  const bool ended = writer_->finish();
  if (ended) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void RecordingWriter::add(v1::Record record) { writer_->add({.record = std::move(record)}); }

void RecordingWriter::add(v1::Record record, std::shared_ptr<const Frame> frame) {
  writer_->add({.record = std::move(record), .frame = std::move(frame)});
}

void RecordingWriter::add_later(v1::Record record, std::function<void(v1::Record&)> fill) {
  writer_->add({.record = std::move(record), .fill = std::move(fill)});
}

std::optional<std::string> RecordingWriter::failure() const { return writer_->failure(); }

}  // namespace drover
