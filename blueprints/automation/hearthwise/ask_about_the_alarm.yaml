blueprint:
  name: Ask about the alarm
  description: >-
    Notifies your phone when the alarm isn't in the mode that your household usually has now.
    A disarmed alarm is armed only if you press the notification's button. An armed one is never changed.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    phone:
      name: Phone
      description: A device with the Home Assistant companion app.
      selector:
        device:
          filter:
            integration: mobile_app
    mention_disarming:
      name: Also when it is usually disarmed
      description: That notification has no button.
      default: false
      selector:
        boolean:

mode: restart

triggers:
  - trigger: event
    event_type: hearthwise_alarm_suggestion

variables:
  phone: !input phone
  mention_disarming: !input mention_disarming
  panel: "{{ trigger.event.data.entity_id }}"
  current: "{{ trigger.event.data.current_mode }}"
  suggested: "{{ trigger.event.data.suggested_mode }}"

conditions:
  - "{{ suggested != 'disarmed' or mention_disarming }}"

actions:
  # The answer is tied to this run, so that the button of an old notification does nothing.
  - variables:
      answer: "HEARTHWISE_ARM_{{ context.id }}"
  - action: "notify.mobile_app_{{ device_attr(phone, 'name') | slugify }}"
    data:
      title: "{{ state_attr(panel, 'friendly_name') or 'Alarm' }}"
      message: >-
        It is {{ current | replace('_', ' ') }}, but usually {{ suggested | replace('_', ' ') }}
        at times like this ({{ trigger.event.data.probability }}%).
      data:
        tag: hearthwise_alarm
        actions: >-
          {{ [] if current != 'disarmed' else
             [{'action': answer, 'title': 'Arm it', 'authenticationRequired': true}] }}
  - condition: "{{ current == 'disarmed' }}"
  - wait_for_trigger:
      - trigger: event
        event_type: mobile_app_notification_action
        event_data:
          action: "{{ answer }}"
    timeout:
      hours: 1
    continue_on_timeout: false
  - condition: "{{ is_state(panel, current) }}"
  - action: "alarm_control_panel.alarm_{{ suggested | replace('armed', 'arm') }}"
    target:
      entity_id: "{{ panel }}"
