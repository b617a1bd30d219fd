package api

func (a *API) privacyRoutes(area) {}
