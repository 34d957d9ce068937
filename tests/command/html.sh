#!/bin/bash
# The HTML pages, as headless Chromium builds them.
. tests/saved_runs.sh

every=$data/every-view.json
make_run base.json runs=10
make_run stalled.json runs=10 stalls=650
answers 0 'Pipeline slots' report --html run.html "$every"
answers 0 'Estimated' report --html model.html "$data/breakdowns-only.json"
answers 0 'Slots grew' compare --html change.html base.json stalled.json

for view in Timeline 'Flame graph' 'Core types' Places Threads Regions Functions Intervals; do
    has run.html "<h2>$view</h2>"
done
has run.html 'Cache line of stats'
has model.html '<h1>Estimated'
has model.html '<td>40%</td>'
has change.html 'in region solve'
! grep -qE 'https?:|<link|<img|url\(|@import' ./*.html || failed 'a page refers to something else'

if ! command -v chromium >/dev/null; then
    echo 'chromium is not installed, so no page was opened' >&2
    exit
fi

# open_page PAGE SCHEME: ./seen is what tests/command/html.js saw. The scheme is 0 for dark, 1 for light.
open_page() {
    local flags=(--headless --disable-background-networking --user-data-dir="$scratch/profile")
    ((EUID)) || flags+=(--no-sandbox)
    cat "$1" <(echo '<script>') "$data/../command/html.js" <(echo '</script>') >probed.html
    timeout 60 chromium "${flags[@]}" --blink-settings=preferredColorScheme="$2" \
        --window-size=1200,900 --dump-dom probed.html 2>/dev/null |
        sed -n 's/.*<pre id="seen">\(.*\)<\/pre>.*/\1/p' >seen
    [[ -s seen ]] || failed "chromium did not open $1"
}

open_page run.html 1
fits seen '.background == "rgb(255, 255, 255)" and .overflow == 0 and .patterns == 4'
fits seen '.scripts == 2 and .images == 0 and .title != "broken"'
fits seen '(.backend - 0.517 | fabs) < 0.01'
fits seen '.frame < 0.9 and .zoomed > 0.99 and .sorted == "main"'

open_page change.html 0
fits seen '.background == "rgb(20, 23, 27)" and .overflow == 0'
fits seen '(.before / .after - 1200 / 1350 | fabs) < 0.01'
