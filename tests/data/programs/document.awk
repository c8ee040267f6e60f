# Prints a workload for Expat and the compressors: a catalogue with namespaces, attributes, entities and nested text.
function random(limit) {
    seed = seed * 16807 % 2147483647
    return seed % limit
}

function text(words,    result) {
    for (result = ""; words > 0; words--) result = result word[1 + random(word_count)] " "
    return result
}

function section(depth,    children) {
    printf "<section id=\"s%d\" m:rank='%d'>\n", sections++, random(100)
    for (children = 1 + random(4); children > 0; children--) {
        if (depth > 0 && !random(3)) section(depth - 1)
        else if (!random(12)) print "<!-- " text(5) "--><![CDATA[if (a < b) " text(3) "]]>"
        else if (!random(4)) print "<m:link" random(20) " to=\"s" random(sections) "\" title=\"" text(2) "\"/>"
        else print "<p>" text(3 + random(12)) "<em>" text(2) "</em>" text(random(8)) "</p>"
    }
    print "</section>"
}

BEGIN {
    seed = 11
    word_count = split("the of a parser reads each element and its text with care &amp; &#233; &maker; naïve", word)
    print "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
    print "<!DOCTYPE catalogue [<!ENTITY maker \"Acme Ltd.\"><!ATTLIST section state CDATA \"draft\">]>"
    print "<catalogue xmlns=\"urn:catalogue\" xmlns:m=\"urn:marks\">"
    for (i = 0; i < 1000; i++) section(3)
    print "</catalogue>"
}
