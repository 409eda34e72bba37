// Parses, walks and prints an XML file with tinyxml2.
// Usage: xml FILE ROUNDS

#include "tinyxml2.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace tinyxml2;

static size_t weigh(const XMLElement *Element) {
  size_t Weight = Element->GetText() ? strlen(Element->GetText()) : 0;
  if (const char *Value = Element->Attribute("a1"))
    Weight += strlen(Value);
  for (const XMLElement *Child = Element->FirstChildElement(); Child;
       Child = Child->NextSiblingElement())
    Weight += weigh(Child);
  return Weight;
}

int main(int Argc, char **Argv) {
  if (Argc != 3)
    return 2;
  size_t Total = 0;
  for (int Round = atoi(Argv[2]); Round > 0; --Round) {
    XMLDocument Document;
    if (Document.LoadFile(Argv[1]) != XML_SUCCESS)
      return 1;
    XMLPrinter Printer;
    Document.Print(&Printer);
    Total += weigh(Document.RootElement()) + Printer.CStrSize();
  }
  printf("%zu\n", Total);
  return 0;
}
