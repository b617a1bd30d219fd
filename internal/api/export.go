package api

func (a *API) exportRoutes(area) {}
