#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    sort(a.begin(), a.end());
    long long pairs = 0;
    for (int i = 1, run = 0; i < n; i++) pairs += run = a[i] == a[i - 1] ? run + 1 : 0;
    printf("%lld\n", pairs);
}
