#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    unsigned long long seen = 0;
    for (int x : a)
        if (x < 63) seen |= 1ULL << x;
    printf("%d\n", __builtin_ctzll(~seen));
}
