
VIEWS[PAGE.view].show(PAGE);
