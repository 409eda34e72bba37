// Makes a JSON document of the words in a file, and writes and parses it again
// with JsonCpp.
// Usage: json FILE

#include "json/json.h"
#include <cstdio>
#include <fstream>
#include <sstream>

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return 2;
  std::ifstream File(Argv[1]);
  Json::Value Document;
  unsigned Count = 0;
  for (std::string Key, Word; Count != 100000 && File >> Key >> Word; ++Count) {
    Json::Value &Items = Document[Count / 50][Key];
    Items.append(Word);
    Items.append(Count);
  }
  std::stringstream Text;
  Text << Document;
  Json::Value Parsed;
  Text >> Parsed;
  printf("%u %zu\n", Parsed.size(), Text.str().size());
  return 0;
}
