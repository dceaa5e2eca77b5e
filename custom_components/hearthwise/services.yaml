get_forecast:
  fields:
    target:
      example: climate.living_room
      selector:
        text:
    hours:
      default: 24
      selector:
        number:
          min: 1
          max: 48
          unit_of_measurement: h

load_model:
  fields:
    path:
      required: true
      example: home.hearthwise
      selector:
        text:
