#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <vector>

// ---- Reading

extern const int INVALID;

std::string text;
size_t position = 0;
bool minds_spacing = true;
// The spacing that must come before the next token.
std::string due;
bool at_line_start = true;

void reject(const std::string &why) {
    long line = 1 + std::count(text.begin(), text.begin() + position, '\n');
    std::fprintf(stderr, "line %ld: %s\n", line, why.c_str());
    std::exit(INVALID);
}

#define REQUIRE(holds, why) ((holds) ? (void)0 : reject(why))

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f'; }

std::string next_token(const std::string &source, size_t &at, std::string &gap) {
    size_t start = at;
    while (at < source.size() && is_space(source[at])) at++;
    gap.assign(source, start, at - start);
    start = at;
    while (at < source.size() && !is_space(source[at])) at++;
    return source.substr(start, at - start);
}

// Whether these words come next, however they are spaced.
bool sees(const std::string &words) {
    size_t in_words = 0, in_text = position;
    for (std::string gap;;) {
        std::string word = next_token(words, in_words, gap);
        if (word.empty()) return true;
        if (word != next_token(text, in_text, gap)) return false;
    }
}

bool sees_the_end() {
    size_t ahead = position;
    std::string gap;
    return next_token(text, ahead, gap).empty();
}

// Empty at the end of the input.
std::string take() {
    std::string gap, token = next_token(text, position, gap);
    REQUIRE(!minds_spacing || gap == due, "wrong spacing before " + (token.empty() ? "the end" : "`" + token.substr(0, 40) + "`"));
    due.clear();
    return token;
}

void separate() {
    if (!at_line_start) due += ' ';
    at_line_start = false;
}

void end_line() {
    due += '\n';
    at_line_start = true;
}

void take_words(const std::string &words) {
    size_t at = 0;
    for (std::string gap;;) {
        std::string word = next_token(words, at, gap);
        due += gap;
        if (word.empty()) return;
        REQUIRE(take() == word, "expected `" + words + "`");
    }
}

void word(const std::string &words) {
    if (words.empty()) return;
    separate();
    take_words(words);
}

// Whether a block ends here, at its closing line.
bool closes(const std::string &line) {
    if (!sees(line) && !sees_the_end()) return false;
    if (minds_spacing || sees(line)) take_words(line);
    end_line();
    return true;
}

void start_reading(bool strictly) {
    position = 0;
    due.clear();
    at_line_start = true;
    minds_spacing = strictly;
}

void finish_reading() { REQUIRE(take().empty(), "expected the end of the input"); }

// A pass that reads nothing is not bounded by the input's size.
void finish_pass(size_t start, bool may_be_blank) {
    static long blank_passes = 0;
    REQUIRE(position > start || (may_be_blank && ++blank_passes <= 10000000), "a block goes on without reading");
}

// ---- Exact arithmetic

__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Unsigned;
const Int HIGHEST = ~Unsigned(0) >> 1, LOWEST = -HIGHEST - 1;

Int wide(long long high, unsigned long long low) { return Int(Unsigned(high) << 64 | low); }

Int add(Int a, Int b) {
    REQUIRE(!__builtin_add_overflow(a, b, &a), "a sum overflows");
    return a;
}

Int subtract(Int a, Int b) {
    REQUIRE(!__builtin_sub_overflow(a, b, &a), "a difference overflows");
    return a;
}

Unsigned magnitude(Int a) { return a < 0 ? -Unsigned(a) : Unsigned(a); }

Int multiply(Int a, Int b) {
    bool is_negative = (a < 0) != (b < 0);
    Unsigned product;
    bool overflows = __builtin_mul_overflow(magnitude(a), magnitude(b), &product);
    REQUIRE(!overflows && product <= Unsigned(HIGHEST) + is_negative, "a product overflows");
    return Int(is_negative ? -product : product);
}

Int divide(Int a, Int b) {
    REQUIRE(b != 0 && (a != LOWEST || b != -1), "a division fails");
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

Int modulo(Int a, Int b) { return Int(Unsigned(a) - Unsigned(divide(a, b)) * Unsigned(b)); }

Int power(Int base, Int exponent) {
    REQUIRE(exponent >= 0, "a power is negative");
    Int result = 1;
    for (Int left = std::min<Int>(exponent, 128 + exponent % 2); left > 0; left--) result = multiply(result, base);
    return result;
}

Int least(Int a, Int b) { return std::min(a, b); }
Int greatest(Int a, Int b) { return std::max(a, b); }
Int distance(Int a, Int b) { return subtract(greatest(a, b), least(a, b)); }

Int common_divisor(Int a, Int b) {
    Unsigned divisor = magnitude(a), rest = magnitude(b);
    while (rest != 0) std::swap(divisor %= rest, rest);
    REQUIRE(divisor <= Unsigned(HIGHEST), "a divisor overflows");
    return Int(divisor);
}

// Miller and Rabin's test, for which these bases suffice below 2^64.
bool is_prime(Int number) {
    if (number < 2 || number >> 64 != 0) return false;
    Unsigned n = number;
    for (Unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        Unsigned odd = n - 1, x = 1;
        while (odd % 2 == 0) odd /= 2;
        for (Unsigned left = odd; left > 0; left /= 2, base = base * base % n) {
            if (left % 2) x = x * base % n;
        }
        bool passes = x == 1;
        for (; odd < n - 1 && !passes; odd *= 2, x = x * x % n) passes = x == n - 1;
        if (!passes) return false;
    }
    return true;
}

std::string spelled(Int value) {
    std::string digits;
    for (Unsigned left = magnitude(value); left > 0 || digits.empty(); left /= 10) digits += char('0' + left % 10);
    if (value < 0) digits += '-';
    return std::string(digits.rbegin(), digits.rend());
}

// ---- Values

// A text is compared as a number. One character is its code, and any other text gets a number of its own.
std::map<std::string, Int> text_numbers;

Int number_of(const std::string &token) {
    if (token.size() == 1) return (unsigned char)token[0];
    return text_numbers.emplace(token, wide(1, text_numbers.size())).first->second;
}

// With no plus sign, leading zero or negative zero.
bool is_integer(const std::string &token) {
    size_t first = !token.empty() && token[0] == '-';
    bool is_digits = token.size() > first && token.find_first_not_of("0123456789", first) == std::string::npos;
    return is_digits && (token[first] != '0' || token.size() == 1);
}

bool is_less(const std::string &a, const std::string &b) {
    if ((a[0] == '-') != (b[0] == '-')) return a[0] == '-';
    if (a == b) return false;
    return (a.size() == b.size() ? a < b : a.size() < b.size()) != (a[0] == '-');
}

// One declared name. A decimal is kept as a whole number of its last place.
struct Name {
    std::string name, token;
    Int value = 0, length = 0, size = 0, index = 0;
    std::vector<Int> elements;
    std::set<Int> members;

    explicit Name(const char *called) : name(called) {}

    std::string breaks(const char *rule) const { return name + " is `" + token.substr(0, 40) + "`, against `" + rule + "`"; }

    void start(Int count) {
        REQUIRE(count >= 0, name + " has a negative size");
        size = count;
        index = 1;
        elements.clear();
        members.clear();
    }

    void read() {
        separate();
        token = take();
        REQUIRE(!token.empty(), "expected " + name + ", found the end of the input");
    }

    Int read_number(size_t places) {
        read();
        bool is_negative = token[0] == '-';
        size_t point = std::min(token.find('.'), token.size());
        std::string whole = token.substr(is_negative, point - is_negative), fraction = token.substr(point);
        bool is_spelled = is_integer(whole) && whole[0] != '-' && fraction != "." && fraction.size() <= places + 1;
        fraction.erase(0, 1).resize(places, '0');
        Int number = 0;
        for (char digit : whole + fraction) {
            is_spelled = is_spelled && '0' <= digit && digit <= '9';
            if (is_spelled) number = add(multiply(number, 10), is_negative ? '0' - digit : digit - '0');
        }
        REQUIRE(is_spelled && (number != 0 || !is_negative), name + " is `" + token.substr(0, 40) + "`, which is no number");
        return number;
    }

    Int read_one_of(const std::vector<std::string> &texts) {
        auto found = std::find_if(texts.begin(), texts.end(), sees);
        REQUIRE(found != texts.end(), name + " is none of its texts");
        word(token = *found);
        return number_of(token);
    }

    bool is_made_of(const char *letters) const { return token.find_first_not_of(letters) == std::string::npos; }

    bool has_all_of(const std::string &letters) const { return letters.find_first_not_of(token) == std::string::npos; }

    template <class Letters> static bool agree(Letters ours, Letters theirs, size_t count) {
        return std::equal(ours, ours + count, theirs);
    }

    // As far as the shorter of the two goes.
    bool starts_like(const std::string &other) const {
        return agree(token.begin(), other.begin(), std::min(token.size(), other.size()));
    }

    bool ends_like(const std::string &other) const {
        return agree(token.rbegin(), other.rbegin(), std::min(token.size(), other.size()));
    }

    // `pairs` has each opening bracket before its closing one.
    bool is_balanced(const std::string &pairs) const {
        std::string open;
        for (char letter : token) {
            size_t kind = pairs.find(letter);
            if (kind == std::string::npos) continue;
            if (kind % 2 == 0) open += pairs[kind + 1];
            else if (open.empty() || open.back() != letter) return false;
            else open.pop_back();
        }
        return open.empty();
    }

    bool is_between(const std::string &low, const std::string &high) const {
        return is_integer(token) && !is_less(token, low) && !is_less(high, token);
    }

    void keep_value() { elements.push_back(value); }
    void keep_letters() { elements.assign(token.begin(), token.end()); }
    void finish() { members.insert(elements.begin(), elements.end()); }

    Int at(Int place) const {
        REQUIRE(1 <= place && place <= Int(elements.size()), name + " has no element " + spelled(place));
        return elements[place - 1];
    }

    Int sum() const {
        Int total = 0;
        for (Int element : elements) total = add(total, element);
        return total;
    }

    Int lowest() const {
        REQUIRE(!members.empty(), name + " is empty");
        return *members.begin();
    }

    Int highest() const {
        REQUIRE(!members.empty(), name + " is empty");
        return *members.rbegin();
    }
};

bool in_range(Int value, Int low, Int high, Int step = 1) {
    return low <= value && value <= high && step >= 1 && (Unsigned(value) - Unsigned(low)) % step == 0;
}

// As a name, its value is its least member and its length is its greatest.
struct Bag : Name {
    std::set<std::pair<Int, long>> by_value;
    std::map<long, Int> by_age;
    long clock = 0;

    explicit Bag(const char *called) : Name(called) {}

    bool has(Int member) const {
        auto found = by_value.lower_bound({member, 0});
        return found != by_value.end() && found->first == member;
    }

    void show() {
        size = by_value.size();
        value = size > 0 ? by_value.begin()->first : 1;
        length = size > 0 ? by_value.rbegin()->first : 0;
    }

    void make_empty() {
        by_value.clear();
        by_age.clear();
        show();
    }

    void put(Int member) {
        by_value.emplace(member, ++clock);
        by_age[clock] = member;
        show();
    }

    // Of equal members, the oldest goes.
    void remove(Int member) {
        auto found = by_value.lower_bound({member, 0});
        by_age.erase(found->second);
        by_value.erase(found);
        show();
    }

    void drop() {
        REQUIRE(size > 0, name + " has nothing to drop");
        remove(by_age.begin()->second);
    }
};

// ---- Rules. Each takes in values, and says whether it still holds.

struct Distinct {
    std::set<std::vector<Int>> seen;

    bool takes(const std::vector<Int> &parts) { return seen.insert(parts).second; }
};

struct Chain {
    std::vector<Int> last;

    bool takes(Int value, Int gap, bool falls) {
        bool holds = last.empty() || in_range(falls ? last[0] : value, add(falls ? value : last[0], gap), HIGHEST);
        last.assign(1, value);
        return holds;
    }
};

struct Total {
    Int sum = 0;

    bool takes(Int term) { return !__builtin_add_overflow(sum, term, &sum); }
};

struct Coverage {
    std::map<Int, Int> occurrences;
    size_t covered = 0;

    bool takes(Int value, Int times) { return covered += ++occurrences[value] == times, true; }
    bool covers(Int low, Int high) const { return high < low || Unsigned(high) - Unsigned(low) < covered; }
};

struct Symmetry {
    std::vector<Int> cells;

    bool takes(Int cell, size_t column, size_t side) {
        size_t row = cells.size() / side, mirror = column * side + row;
        cells.push_back(cell);
        return column >= row || cells[mirror] == cell;
    }

    bool takes(const std::string &row) {
        for (size_t column = 0; column < row.size(); column++) {
            if (!takes(row[column], column, row.size())) return false;
        }
        return true;
    }
};

struct ConvexPolygon {
    struct Point {
        Int x, y;
    };
    std::vector<Point> corners;

    static bool turns_left(const Point &a, const Point &b, const Point &c) {
        Int rise = multiply(subtract(b.x, a.x), subtract(c.y, a.y));
        return subtract(rise, multiply(subtract(b.y, a.y), subtract(c.x, a.x))) > 0;
    }

    // The corners so far are convex themselves, so only three turns are new.
    bool takes(const Point &corner) {
        size_t count = corners.size();
        corners.push_back(corner);
        return count < 2 || (turns_left(corners[count - 2], corners[count - 1], corner) &&
                             turns_left(corners[count - 1], corner, corners[0]) && turns_left(corner, corners[0], corners[1]));
    }
};

enum Shape { DIRECTED = 1, ACYCLIC = 2, LOOPS = 4, MULTI = 8, CONNECTED = 16, ORDERED = 32, FOREST = 64 };

struct Graph {
    std::map<Int, size_t> numbers;
    std::set<std::pair<size_t, size_t>> edges;
    std::vector<size_t> leaders;
    Int joins = 0;

    size_t number(Int label) {
        if (numbers.emplace(label, leaders.size()).second) leaders.push_back(leaders.size());
        return numbers[label];
    }

    size_t leader(size_t vertex) {
        while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
        return vertex;
    }

    bool takes(Int tail, Int head, int shape) {
        if ((tail == head && !(shape & LOOPS)) || (tail > head && (shape & ORDERED))) return false;
        if (tail > head && !(shape & DIRECTED)) std::swap(tail, head);
        size_t from = number(tail), to = number(head);
        if (!edges.emplace(from, to).second && !(shape & MULTI)) return false;
        if (leader(from) == leader(to)) return !(shape & FOREST);
        size_t joined = leader(to);
        leaders[leader(from)] = joined;
        joins++;
        return true;
    }

    // Peels off vertices that nothing points to.
    bool is_acyclic() const {
        std::vector<size_t> incoming(leaders.size()), peeled;
        for (const auto &edge : edges) incoming[edge.second]++;
        for (size_t vertex = 0; vertex < incoming.size(); vertex++) {
            if (incoming[vertex] == 0) peeled.push_back(vertex);
        }
        for (size_t next = 0; next < peeled.size(); next++) {
            auto edge = edges.lower_bound({peeled[next], 0});
            for (; edge != edges.end() && edge->first == peeled[next]; ++edge) {
                if (--incoming[edge->second] == 0) peeled.push_back(edge->second);
            }
        }
        return peeled.size() == incoming.size();
    }

    bool is_whole(Int vertices, int shape) const {
        if (shape & CONNECTED ? vertices < 1 || joins < vertices - 1 : vertices < 0) return false;
        return !(shape & ACYCLIC) || is_acyclic();
    }
};

// Gives the word after `--group`, or else an empty one.
std::string start(int count, char **arguments) {
    char buffer[1 << 16];
    while (size_t bytes = std::fread(buffer, 1, sizeof buffer, stdin)) text.append(buffer, bytes);
    for (int at = 1; at + 1 < count; at++) {
        if (std::strcmp(arguments[at], "--group") == 0) return arguments[at + 1];
    }
    return "";
}
