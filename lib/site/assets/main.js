
if (sourceElement) showSource();
else if (typeof PAGE === "undefined") showIndex();
else PAGES[PAGE.name].show(PAGE);
