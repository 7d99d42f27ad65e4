# Google Cloud Translation v3, with your application default credentials.
_target_: nativegap.translation.google.GoogleTranslator
project: null # null: that of your credentials, or GOOGLE_CLOUD_PROJECT
location: global
model: general/nmt
dry_run: false # print the uncached characters and their cost, and stop
max_characters: 1000000 # refuse a job that would send more; null for no limit
dollars_per_million: 20.0 # for the estimate; check Google's current price
first_retry_seconds: 1.0
give_up_seconds: 600.0
endpoint: null # null: Google's. One that starts with http:// is sent no credentials
