#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    long long pairs = 0;
    if (n <= 5000) {
        for (int i = 0; i < n; i++)
            for (int j = max(0, i - 2500); j < i; j++) pairs += a[i] == a[j];
    } else {
        vector<int> seen(100001);
        for (int x : a) pairs += seen[x]++;
    }
    printf("%lld\n", pairs);
}
