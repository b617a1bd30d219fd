package api

func (a *API) dashboardRoutes(area) {}
