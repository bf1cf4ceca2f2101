#include "base/disk_cache.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "unit/base/temporary_folder.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<uint8_t>;

class DiskCacheTest : public testing::Test {
 protected:
  static constexpr uint64_t capacity = 1 << 20;

  fs::path only_file() const {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(cache_.folder())) {
      if (entry.is_regular_file()) files.push_back(entry);
    }
    EXPECT_EQ(files.size(), 1U);
    return files.at(0);
  }

  TemporaryFolder home_;
  DiskCache cache_{home_.path() + "/not/yet/there", capacity};
  const DiskCache::Key key_{1, 2};
  const Bytes contents_ = Bytes(100, 7);
};

TEST_F(DiskCacheTest, KeepsWhatWasStoredPrivately) {
  EXPECT_EQ(cache_.load(key_), std::nullopt);
  cache_.store(key_, contents_);
  EXPECT_EQ(cache_.load(key_), contents_);
  EXPECT_EQ(cache_.load({1, 3}), std::nullopt);
  EXPECT_EQ(fs::status(cache_.folder()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(only_file()).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(cache_.usage().files, 1U);
  cache_.clear();
  EXPECT_FALSE(fs::exists(cache_.folder()));
}

TEST_F(DiskCacheTest, RefusesAFileWithAnyByteChangedOrCut) {
  cache_.store(key_, contents_);
  const fs::path path = only_file();
  for (size_t position = 0, size = fs::file_size(path); position < size; ++position) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(position).get();
    file.seekp(position).put(static_cast<char>(byte ^ 1)).flush();
    EXPECT_EQ(cache_.load(key_), std::nullopt) << position;
    cache_.store(key_, contents_);
    fs::resize_file(path, position);
    EXPECT_EQ(cache_.load(key_), std::nullopt) << position;
    cache_.store(key_, contents_);
  }
  EXPECT_EQ(cache_.load(key_), contents_);
}

TEST_F(DiskCacheTest, RefusesAFileThatOthersMayWriteOrThatWasRenamed) {
  cache_.store(key_, contents_);
  const fs::path path = only_file();
  fs::permissions(path, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache_.load(key_), std::nullopt);
  fs::remove(path);
  cache_.store({5, 5}, contents_);
  fs::rename(only_file(), path);
  EXPECT_EQ(cache_.load(key_), std::nullopt);
}

TEST_F(DiskCacheTest, StaysWithinItsCapacityAndKeepsWhatIsUsed) {
  const Bytes large(7000, 1);
  cache_.store(key_, large);
  for (uint64_t index = 0; index < 400; ++index) {
    if (index % 32 == 0) usleep(20'000);  // File times are coarse.
    ASSERT_EQ(cache_.load(key_), large) << index;
    cache_.store({index, 0}, large);
  }
  EXPECT_LE(cache_.usage().bytes, capacity);
  EXPECT_GE(cache_.usage().bytes, capacity / 2);
  EXPECT_EQ(cache_.load({0, 0}), std::nullopt);
}

TEST_F(DiskCacheTest, AFolderThatCannotBeMadeIsAnEmptyCache) {
  std::ofstream(home_.path() + "/not") << "a file";
  cache_.store(key_, contents_);
  EXPECT_EQ(cache_.load(key_), std::nullopt);
  EXPECT_EQ(cache_.usage().files, 0U);
}

TEST_F(DiskCacheTest, ProcessesThatRaceAlwaysFindWholeFiles) {
  cache_.store(key_, Bytes(5000, 0));
  const pid_t child = fork();
  bool are_whole = true;
  for (int turn = 0; turn < 300; ++turn) {
    cache_.store(key_, Bytes(5000, child == 0 ? 1 : 2));
    are_whole &= cache_.load(key_).has_value();
  }
  if (child == 0) _exit(are_whole ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_TRUE(are_whole);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace tessera
