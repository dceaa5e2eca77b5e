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

get_plan:
  target:
    entity:
      integration: hearthwise
      domain: climate

get_wishes:
  target:
    entity:
      integration: hearthwise
      domain: climate
  fields:
    mode:
      selector:
        select:
          translation_key: wish_mode
          options:
            - heat
            - cool

pin_wish:
  target:
    entity:
      integration: hearthwise
      domain: climate
  fields:
    state:
      required: true
      selector:
        select:
          translation_key: wish_state
          options:
            - awake
            - asleep
            - away
    temperature:
      required: true
      selector:
        number:
          min: 5
          max: 95
          step: 0.5
          mode: box
    mode:
      selector:
        select:
          translation_key: wish_mode
          options:
            - heat
            - cool

forget_wish:
  target:
    entity:
      integration: hearthwise
      domain: climate
  fields:
    state:
      selector:
        select:
          translation_key: wish_state
          options:
            - awake
            - asleep
            - away
    mode:
      selector:
        select:
          translation_key: wish_mode
          options:
            - heat
            - cool

resume:
  target:
    entity:
      integration: hearthwise
      domain: climate
