// Compares an output with its answer token by token, and reports as testlib does: checker INPUT OUTPUT ANSWER
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

const bool IGNORE_CASE = false;
// The errors that a number may have. If they are negative, numbers are words like any other.
const double ABSOLUTE = -1, RELATIVE = -1;

static bool read_number(const std::string &word, double &number) {
    char *end;
    number = std::strtod(word.c_str(), &end);
    return word.find_first_not_of("+-.0123456789eE") == std::string::npos && *end == 0 && std::isfinite(number);
}

static bool same_letter(unsigned char a, unsigned char b) {
    return IGNORE_CASE ? std::tolower(a) == std::tolower(b) : a == b;
}

static bool matches(const std::string &wanted, const std::string &got) {
    double a, b;
    if (ABSOLUTE >= 0 && read_number(wanted, a) && read_number(got, b)) {
        return std::fabs(a - b) <= std::max(ABSOLUTE, RELATIVE * std::fabs(a)) + 4.5e-16 * std::fabs(a);
    }
    return wanted.size() == got.size() && std::equal(wanted.begin(), wanted.end(), got.begin(), same_letter);
}

int main(int count, char **paths) {
    if (count < 4) return 3;
    std::ifstream output(paths[2]), answer(paths[3]);
    for (long position = 1;; position++) {
        std::string wanted, got;
        answer >> wanted;
        output >> got;
        if (wanted.empty() && got.empty()) break;
        if (wanted.empty() || got.empty() || !matches(wanted, got)) {
            std::fprintf(stderr, "wrong answer token %ld: expected `%.40s`, got `%.40s`\n", position,
                         wanted.c_str(), got.c_str());
            return 1;
        }
    }
    std::fputs("ok the same tokens\n", stderr);
    return 0;
}
