"""What the bank view's controls say of themselves, by their keys."""

HINTS = {
    "data": "Labelled signals, cut into short stretches called frames. Try built-in ones, or bring your own.",
    "planted": "Each band, such as 500-750, makes a class of noise that is louder there. Put commas between.",
    "amplitude": "How many times stronger a planted band is than the noise around it. At 1, nothing differs.",
    "planted_with": "The wavelet whose own bands are planted. Analysed with another, they leak a little.",
    "classes": "Two or more names with commas between them. Every tab then tells just those apart.",
    "wavelet": "The filters that halve a band. A higher number cuts more sharply, and blurs time more.",
    "depth": "How often the spectrum may be halved. Unless frames are short, 6 suits: up to 64 bands.",
    "window": "Fades each frame in and out, so that a loud band leaks less into the others.",
    "criterion": (
        "The rule that chooses the bands. Information asks what a split tells about the class; raw "
        "information leaves the bias of counting in. Divergence and separation compare the classes' mean "
        "energies. Best together skips bands that repeat others. The rest never look at the classes."
    ),
    "loudness": (
        "If sheer loudness gives the class away, no split has anything to add. Ignoring it uses each band's "
        "share of the energy instead."
    ),
    "penalty": "A tree of k bands costs λ times k, √k, ln k or k². This decides which sizes λ can choose.",
    "shuffle": "Deals the labels out at random. Whatever is still found is luck.",
    "mode": "Charge a price λ for each band and keep the splits that pay, or ask for a number of bands.",
    "node": "Splits are numbered from 0 at the top, row by row. Clicking one in the tree does the same.",
    "bands": "How many bands are tested. If the folds choose, the accuracy is fair to quote.",
    "rivals": "Other rules, each drawn as a curve. The two linear maps use the raw frames, and no bands.",
    "classifier": "What names a frame's class from its bands. A mixture follows odd shapes, but is slower.",
    "folds": "The frames are dealt into this many parts. Each is held out in turn, as a test.",
    "band": "Bands are numbered from 0 at the top, row by row. Clicking one in the picture does the same.",
}
