// Stands in for libFuzzer in an ordinary build: runs a target on each file in a folder.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);  // NOLINT(readability-identifier-naming)

int main(int count, char** arguments) {
  if (count != 2 || !std::filesystem::is_directory(arguments[1]) || std::filesystem::is_empty(arguments[1])) {
    std::cerr << "usage: " << arguments[0] << " FOLDER_OF_INPUTS\n";
    return 2;
  }
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(arguments[1])) {
    std::cerr << entry.path().string() << "\n";
    std::ifstream file(entry.path(), std::ios::binary);
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
