# Prints a workload for Hunspell: words of a made-up language, of which a few are misspelled.
# It also writes the language's affix file and dictionary into the working directory.
function random(limit) {
    seed = seed * 16807 % 2147483647
    return seed % limit
}

function letter(letters) {
    return substr(letters, 1 + random(length(letters)), 1)
}

BEGIN {
    seed = 7
    stems = 3000
    affixes = "workload.aff"
    print "SET UTF-8\nTRY eaiotnsrlmdkp\nREP 1\nREP ph f\nCOMPOUNDFLAG C\nCOMPOUNDMIN 4" >affixes
    print "PFX U Y 2\nPFX U 0 un .\nPFX U 0 re [^r]" >affixes
    print "SFX S Y 4\nSFX S 0 s .\nSFX S 0 ed [^e]\nSFX S e ing e\nSFX S 0 ing [^e]" >affixes

    print stems >"workload.dic"
    for (i = 0; i < stems; i++) {
        for (syllables = 2 + random(3); syllables > 0; syllables--)
            stem[i] = stem[i] letter("tnsrlmdkp") letter("eeaaiou")
        print stem[i] "/S" (i % 2 ? "U" : "") (i % 5 ? "" : "C") >"workload.dic"
    }

    for (line = 1; line <= 6000; line++) {
        i = random(stems)
        word = (i % 2 && !random(3) ? "un" : "") stem[i] (random(2) ? "s" : "")
        if (line % 40 == 0) word = stem[5 * random(stems / 5)] stem[5 * random(stems / 5)]
        if (line % 9 == 0) word = toupper(substr(word, 1, 1)) substr(word, 2)
        if (line % 701 == 0) word = substr(word, 1, 2) letter("xyz") substr(word, 3 + random(2))
        print word
    }
}
