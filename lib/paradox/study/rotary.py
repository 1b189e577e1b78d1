"""Do rotary positions make a model more consistent? This plan was committed before the runs were tested.

**The comparison.** Three arms train on 336k pairs, with seeds 1 to 3, for 3,000 updates on the linear
schedule: absolute positions, rotary positions, and rotary positions with a window of 16. The rule in
`windows` chose the schedule and the window. Seed 1 of each arm is that study's run.

**The long run.** One more model takes desk-large's own recipe and its 13,000 updates, with rotary positions
and no window, since every window lost something in `carried` on the validation text.

**The measures.** Inconsistency is that of `remedies`: the mean over S1′, S3 and synonyms, on natural items at
a seed that nothing else uses, by the audited rules. We also measure the literal rate of idioms, `steady` and
`carried` on edits of FLORES devtest, BLEU on FLORES devtest, and how often a verb agrees with a subject that
stands 0 to 30 words before it. Intervals cover the items and the seeds.

**The thresholds.** An arm helps if it removes more than none of the absolute arm's inconsistency. It has a
price if `carried` or agreement falls by more than 0.02. The aim for the long run is a third less
inconsistency than desk-large, with no lower BLEU. It ships if it has a fifth less, with no lower BLEU.
"""

ITEMS_SEED = 42
