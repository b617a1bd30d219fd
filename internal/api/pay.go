package api

func (a *API) payRoutes(area) {}
