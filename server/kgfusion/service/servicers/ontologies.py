from kgfusion.service.servicers import Services

SERVICES: Services = {}
