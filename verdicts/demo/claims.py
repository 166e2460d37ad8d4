"""Invented claims about Port Averill, an invented town."""

from typing import Any

FOR, AGAINST, NEITHER = "entailment", "contradiction", "neutral"


def _passage(label: str, confidence: float, host: str, date: str, text: str) -> dict[str, Any]:
    rest = 1 - confidence
    others = [name for name in (NEITHER, FOR, AGAINST) if name != label]
    scores = {label: confidence, others[0]: round(rest * 0.6, 3), others[1]: round(rest * 0.4, 3)}
    return {"scores": scores, "url": f"https://{host}.example/{date}", "published_at": date, "text": text}


def _claim(
    name: str, text: str, gold: str | None, *passages: tuple[str, float, str, str, str]
) -> dict[str, Any]:
    return {"id": name, "text": text, "gold": gold, "evidence": [_passage(*each) for each in passages]}


_WIRE = "The council voted on Tuesday to keep all six branch libraries open through the winter."

# fmt: off
CLAIMS = [
    _claim("bridge-opening", "The Port Averill swing bridge opened in 1932.", "SUPPORTED",
           (FOR, 0.97, "town-archive", "2019-05-02", "The swing bridge was opened to traffic on 14 May 1932."),
           (FOR, 0.91, "gazette", "2022-05-14", "Ninety years after it opened in 1932, the bridge still turns daily."),
           (NEITHER, 0.74, "visit-averill", "2024-03-10", "The bridge has the best view of the inner harbour.")),
    _claim("libraries-closing", "Port Averill is closing all of its branch libraries this winter.", "REFUTED",
           (AGAINST, 0.98, "gazette", "2026-10-07", _WIRE),
           (AGAINST, 0.98, "coast-news", "2026-10-07", _WIRE),
           (AGAINST, 0.88, "council", "2026-10-09", "Winter opening hours for every branch are listed below."),
           (FOR, 0.44, "forum", "2026-09-28", "I heard that some of the libraries might have to shut.")),
    _claim("tap-water", "Tap water in the harbour district is unsafe to drink.", "REFUTED",
           (FOR, 0.93, "coast-news", "2025-01-12", "Harbour homes were told to boil water after a main burst."),
           (FOR, 0.71, "forum", "2025-01-13", "Ours came out brown this morning. Do not drink it."),
           (AGAINST, 0.95, "water-board", "2026-11-02", "Every sample from the harbour district met the standard."),
           (NEITHER, 0.62, "council", "2026-04-20", "Work to reline the harbour mains finished in April.")),
    _claim("school-meals", "School meals are free for every primary pupil in Port Averill.", "SUPPORTED",
           (FOR, 0.94, "council", "2026-08-25", "From September no primary pupil pays for lunch."),
           (FOR, 0.89, "gazette", "2026-09-03", "Free lunches began this week in all eleven primary schools."),
           (AGAINST, 0.86, "parents-guide", "2023-08-30", "A primary school lunch costs 2.40 a day.")),
    _claim("ferry-fares", "Ferry fares have doubled since 2020.", None,
           (FOR, 0.82, "coast-news", "2026-02-01", "A single crossing, 3.00 in 2020, now costs 6.00."),
           (AGAINST, 0.82, "ferry-company", "2026-02-04", "Season tickets have risen by 18% since 2020.")),
    _claim("oldest-lighthouse", "Averill Light is the oldest working lighthouse on the coast.", None,
           (FOR, 0.53, "visit-averill", "2021-06-18", "Few lights on this coast have shone as long as ours.")),
    _claim("seal-colony", "The seal colony at North Spit has halved in five years.", None,
           (NEITHER, 0.96, "wildlife-trust", "2025-11-20", "Grey seals pup at North Spit from October to January."),
           (NEITHER, 0.91, "visit-averill", "2024-10-02", "Boat trips to see the seals leave on the hour."),
           (FOR, 0.58, "forum", "2026-01-05", "There seem to be far fewer seals than there used to be.")),
    _claim("cycle-lanes", "The new cycle lanes have cut trade on Quay Street.", None,
           (FOR, 0.81, "traders", "2026-06-11", "Our members on Quay Street report lower takings since the works."),
           (FOR, 0.55, "forum", "2026-06-15", "Two more shops are empty since the lanes went in."),
           (AGAINST, 0.9, "council", "2026-09-01", "Card spending on Quay Street rose 4% after the lanes opened."),
           (NEITHER, 0.77, "gazette", "2026-03-19", "The lanes run from the station to the fish market.")),
    _claim("smugglers-tunnel", "A smugglers' tunnel links the customs house to the chapel.", None,
           (FOR, 0.46, "forum", "2018-10-31", "Everyone knows there is something under the chapel."),
           (AGAINST, 0.42, "town-archive", "2020-02-11", "The 1911 drainage plan shows only a culvert here.")),
    _claim("wind-farm", "The Averill Bank wind farm has 40 turbines.", "SUPPORTED",
           (FOR, 0.99, "energy-register", "2025-07-01", "Averill Bank: 40 turbines, 320 MW, in service."),
           (FOR, 0.95, "gazette", "2025-06-20", "The last of the forty turbines was raised on Thursday.")),
]
# fmt: on
