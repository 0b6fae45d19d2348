#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, different = 0;
    scanf("%d", &n);
    vector<vector<long long>> chains(1000003);
    for (long long x; n-- && scanf("%lld", &x);) {
        auto& chain = chains[x % chains.size()];
        if (!count(chain.begin(), chain.end(), x)) chain.push_back(x), different++;
    }
    printf("%d\n", different);
}
