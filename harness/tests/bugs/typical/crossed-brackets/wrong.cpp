// Balances each kind of bracket on its own.
#include <iostream>
#include <string>

#include "../fixed.h"
using namespace std;

int main() {
    string text, open[2];
    cin >> text;
    bool balanced = true;
    for (char c : text) {
        string &stack = open[!FIXED && c > ')'];
        if (c == '(' || c == '<') stack += c == '(' ? ')' : '>';
        else if (!stack.empty() && stack.back() == c) stack.pop_back();
        else balanced = false;
    }
    cout << (balanced && open[0].empty() && open[1].empty()) << '\n';
}
