<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-talkcue">
    <comment>Talkcue project</comment>
    <comment xml:lang="fr">projet Talkcue</comment>
    <icon name="talkcue"/>
    <glob pattern="*.talkcue"/>
  </mime-type>
</mime-info>
