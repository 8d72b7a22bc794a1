using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>Keeps the library's scene in step with renderers. Those with one mesh share one tree.</summary>
    internal sealed class Registry : IDisposable
    {
        public readonly NativeScene Scene = new NativeScene();
        public readonly Dictionary<ulong, Tracked> ByObject = new Dictionary<ulong, Tracked>();
        private readonly Dictionary<Renderer, Tracked> byRenderer = new Dictionary<Renderer, Tracked>();
        private readonly Dictionary<Mesh, MeshSource> sources = new Dictionary<Mesh, MeshSource>();
        private readonly HashSet<Mesh> refused = new HashSet<Mesh>();
        private readonly List<Tracked> destroyed = new List<Tracked>();

        public Tracked Track(Renderer renderer)
        {
            if (!byRenderer.TryGetValue(renderer, out var tracked)) byRenderer.Add(renderer, tracked = new Tracked(renderer));
            return tracked;
        }

        /// <summary>Gives a renderer an object that is in the scene, or with 0 takes its object away.</summary>
        public void Assign(Tracked tracked, ulong item, MeshSource source, Vector3 pivot)
        {
            if (source != null) source.Users++;
            if (tracked.Source != null && --tracked.Source.Users == 0 && sources.Remove(tracked.Source.Original)) tracked.Source.Native.Dispose();
            ByObject.Remove(tracked.Object);
            (tracked.Object, tracked.Source, tracked.Pivot, tracked.Drawn) = (item, source, pivot, tracked.Renderer != null ? tracked.Current : null);
            if (item != 0) ByObject.Add(item, tracked);
        }

        public void Unload(Tracked tracked)
        {
            if (tracked.Object != 0) Scene.Remove(tracked.Object);
            Assign(tracked, 0, null, default);
        }

        /// <summary>It gets a new object when it is next followed.</summary>
        public void Reload(Tracked tracked)
        {
            Unload(tracked);
            tracked.Drawn = null;
        }

        /// <summary>Reads a mesh again, after it was edited.</summary>
        public void Forget(Mesh mesh)
        {
            refused.Remove(mesh);
            foreach (var tracked in byRenderer.Values)
                if (ReferenceEquals(tracked.Drawn, mesh)) Reload(tracked);
        }

        public void Follow(Tracked tracked, bool cutsOnlyVisible)
        {
            if (tracked.Current != tracked.Drawn) Load(tracked);
            if (tracked.Object != 0) tracked.Follow(Scene, cutsOnlyVisible);
        }

        public void FollowAll(bool cutsOnlyVisible)
        {
            foreach (var tracked in byRenderer.Values)
            {
                if (tracked.Renderer == null) destroyed.Add(tracked);
                else Follow(tracked, cutsOnlyVisible);
            }
            foreach (var tracked in destroyed)
            {
                Unload(tracked);
                byRenderer.Remove(tracked.Renderer);
            }
            destroyed.Clear();
        }

        private void Load(Tracked tracked)
        {
            Unload(tracked);
            var mesh = tracked.Drawn;
            if (mesh == null || mesh.vertexCount == 0 || refused.Contains(mesh)) return;
            try
            {
                if (tracked.Renderer.isPartOfStaticBatch) throw new ArgumentException("it is part of a static batch; turn off Batching Static on it");
                if (!sources.TryGetValue(mesh, out var source)) sources.Add(mesh, source = new MeshSource(mesh));
                if (tracked.Skinned != null && tracked.Skinned.bones.Length < source.BindPoses.Length)
                    Debug.LogWarning($"meshblade sees \"{tracked.Renderer.name}\" unposed, since its bones are hidden; turn off Optimize Game Objects in its rig's import settings", tracked.Renderer);
                Assign(tracked, Scene.Insert(source.Native, System.Numerics.Matrix4x4.Identity), source, default);
            }
            catch (Exception error) when (error is ArgumentException || error is MeshbladeException)
            {
                refused.Add(mesh);
                Debug.LogWarning($"meshblade cannot pick or cut \"{tracked.Renderer.name}\": {error.Message}", tracked.Renderer);
            }
        }

        public void Dispose()
        {
            foreach (var source in sources.Values) source.Native.Dispose();
            Scene.Dispose();
        }
    }
}
