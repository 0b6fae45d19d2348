// Follows one failure link where it should follow them all.
#include <iostream>
#include <string>
#include <vector>

#include "../fixed.h"
using namespace std;

int main() {
    string text, word;
    cin >> text >> word;
    string joined = word + '#' + text;
    vector<size_t> border(joined.size());
    int found = 0;
    for (size_t i = 1, k = 0; i < joined.size(); i++) {
        for (bool again = true; again && k && joined[i] != joined[k]; again = FIXED) k = border[k - 1];
        border[i] = k += joined[i] == joined[k];
        found += k == word.size();
    }
    cout << found << '\n';
}
