#!/bin/bash
# topdown report: saved runs, perf stat's output, merging and bad input.
# shellcheck source=tests/command/expect.bash
. tests/command/expect.bash

comment() { sed -n "s/^# $2: //p" "$1"; }

for file in "$data"/perf-stat/*.txt; do
	uarch=$(comment "$file" uarch)
	run=$(basename "$file" .txt).json
	[[ $uarch ]] && expect 2 '--uarch' report "$file"
	expect 0 'Pipeline slots' report ${uarch:+--uarch "$uarch"} --json "$run" "$file"
	checks=true
	for share in $(comment "$file" published); do
		checks+=" and (100 * .${share%=*} - ${share#*=} | fabs) <= $(comment "$file" tolerance)"
	done
	holds "$run" ".total | $checks"
done
for file in "$data"/perf-stat-emulated/*.txt; do
	expect 0 'backend bound (50%)' report --json run.json "$file"
	holds run.json '.total | (.slots / 4e9 - 1 | fabs) < 0.01 and (.retiring - 0.3 | fabs) < 0.01'
done
holds skl-unprivileged.json '.scope == "user" and .total.backend_bound == null'
sed 's/$/\r/' "$data/perf-stat/icl-true-a.txt" | tr '[:upper:]' '[:lower:]' >crlf.txt
expect 0 'Ice Lake' report - <crlf.txt

# What was saved reads back as it was, in every format.
every=$data/every-view.json
expect 0 'false sharing' report --json once.json --csv once.csv --markdown once.md "$every"
expect 0 'false sharing' report --json twice.json once.json
cmp -s once.json twice.json || complain 'a saved run changed when it was saved again'
expect 0 'Backend bound' report --level 1 "$every"
lacks said 'Memory bound'

# Names stay text.
lacks said $'\e'
has once.csv "\"'=1+1"
has once.md '=1+1\|\\x1b\[2J\*a\*'
lacks once.md '<img'

expect 0 'Estimated' report --markdown - "$data/breakdowns-only.json"
has said '| 40% |'

# Files add up by slots.
make_run small.json regions=1 work=700 stalls=100
make_run large.json regions=1 work=100 stalls=2700
expect 0 'The sum of 2 files' report --json sum.json small.json large.json
holds sum.json '.total.slots == 4e9 and (.total.backend_bound - 0.7 | fabs) < 1e-6'
holds sum.json '[.places[].name] == ["small.json", "large.json"] and (.regions | length) == 1'
make_run kernel.json scope=all
expect 2 'scopes differ' report small.json kernel.json
expect 2 'from the model' report small.json "$data/breakdowns-only.json"

head -c 700 once.json >cut.json
sed 's/"format":1/"format":9/' once.json >newer.json
printf '{"format":%s' "$(printf '[%.0s' {1..5000})" >deep.json
: >empty
truncate -s 1G huge
expect 2 'cut.json: line ' report cut.json
expect 2 'newer.json: format is 9' report newer.json
expect 2 'depth' report deep.json
expect 2 'empty: the file is empty' report empty
expect 2 'huge: larger than the limit' report huge
expect 2 'is NUL' report "$TOPDOWN"
expect 2 'absent: No such file' report absent
expect 2 'Is a directory' report .
expect 2 'needs a file' report
expect 2 "not 'pentium'" report --uarch pentium small.json
expect 2 'impossible' report --uarch neoverse-n2 "$data/perf-stat/n2-false-sharing-a.txt"
