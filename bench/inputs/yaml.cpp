// Makes a YAML document of the words in a file, and writes and parses it again
// with yaml-cpp.
// Usage: yaml FILE

#include "yaml-cpp/yaml.h"
#include <cstdio>
#include <fstream>

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return 2;
  std::ifstream File(Argv[1]);
  YAML::Emitter Text;
  Text << YAML::BeginSeq;
  unsigned Count = 0;
  for (std::string Key, Word; Count != 10000 && File >> Key >> Word; ++Count)
    Text << YAML::BeginMap << Count << YAML::DoubleQuoted << Key + Word
         << YAML::EndMap;
  Text << YAML::EndSeq;
  printf("%zu %zu\n", YAML::Load(Text.c_str()).size(), Text.size());
  return 0;
}
